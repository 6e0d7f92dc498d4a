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
HEADLESS = ROOT / "docs" / "headless.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [block for marked, block in fenced if re.fullmatch(language, marked)]


def test_grpcurl_plays_a_match_as_shown(nodes):
    if not (shutil.which("grpcurl") and shutil.which("jq")):
        pytest.skip("needs grpcurl and jq")
    node = nodes.start("Ana", "node").wait("node")
    (example,) = blocks(HEADLESS, "bash")
    env = os.environ | {"PLAYER": node["player"], "OWNER": Path(node["token_file"]).read_text().strip()}
    assert (
        subprocess.check_output(["bash", "-eo", "pipefail", "-c", example], env=env, text=True, timeout=90)
        == "played\n"
    )


def test_five_lines_play_a_match_as_shown(nodes, tmp_path):
    nodes.start("ana", "node").wait("node")
    five_lines, _ = blocks(HEADLESS, "python")
    assert (
        subprocess.check_output([sys.executable, "-c", five_lines], cwd=tmp_path, text=True, timeout=90) == "played\n"
    )


def test_the_chat_bot_serves_four_people_at_two_tables_as_shown(nodes, tmp_path):
    node = nodes.start("ana", "node")
    node.wait("node")
    _, recipe = blocks(HEADLESS, "python")
    channels = {"Ana": "#bar", "Bo": "#den", "Cy": "#bar", "Di": "#den", "Eva": "#bar"}
    told = {person: [] for person in channels}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", recipe], cwd=tmp_path, **pipes) as bot:

        def say(person, word):
            print(channels[person], person, word, file=bot.stdin, flush=True)

        try:
            for person in channels:
                say(person, "deal")
            say("Ana", "nonsense")
            endings = 0
            while endings < 4:
                person, text = bot.stdout.readline().removeprefix("@").strip().split(" ", 1)
                told[person].append(text)
                endings += text.startswith("The end.")
                if text.startswith("Your move:"):
                    say(person, text.split()[2])
            bot.stdin.close()
            assert bot.wait(60) == 0
        finally:
            bot.kill()

    cards = {person: [line for line in lines if " plays " in line] for person, lines in told.items()}
    assert cards["Ana"] == cards["Cy"] != cards["Bo"] == cards["Di"]
    assert len(cards["Ana"]) == len(cards["Bo"]) == 40
    assert len(told["Eva"]) == 1  # She is told that the table has no seat for her, and nothing of its match.
    assert len(list((node.home / "records").iterdir())) == 2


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
