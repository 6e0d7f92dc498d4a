"""The manual's examples run, and its links and commands exist."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from briscola_client.cli import parse

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [block for marked, block in fenced if re.fullmatch(language, marked)]


@pytest.mark.parametrize("language", ["bash", "python"])
def test_a_headless_client_plays_a_match_as_shown(nodes, language):
    if language == "bash" and not (shutil.which("grpcurl") and shutil.which("jq")):
        pytest.skip("needs grpcurl and jq")
    node = nodes.start("Ana", "node").wait("node")
    (example,) = blocks(ROOT / "docs" / "headless.md", language)
    env = os.environ | {"PLAYER": node["player"], "OWNER": Path(node["token_file"]).read_text().strip()}
    program = ["bash", "-eo", "pipefail"] if language == "bash" else [sys.executable]
    assert subprocess.check_output([*program, "-c", example], env=env, text=True, timeout=90) == "played\n"


def test_every_briscola_command_shown_is_understood():
    lines = [line for page in PAGES for block in blocks(page, "sh|console|") for line in block.splitlines()]
    commands = [found[1] for line in lines if (found := re.match(r"(?:\$ |uv run )?briscola(?= |$)([^|>&]*)", line))]
    assert len(commands) > 10
    for command in commands:
        words = shlex.split(command, comments=True)
        assert parse(words).run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
