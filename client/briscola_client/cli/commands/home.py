"""`briscola` with no command: the home screen."""

from __future__ import annotations

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    ScreenOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _
from briscola_node.refusal import Code, Refusal


def add_parser(commands: Commands) -> None:
    parser = command(commands, "home", _("Open the home screen."), "briscola --web", listed=False)
    groups.add_screen(parser)
    groups.add_guests(parser)
    groups.add_node(parser)
    runs(parser, ScreenOptions, run)


def run(options: ScreenOptions) -> int:
    from briscola_client.cli.commands import learn
    from briscola_client.cli.screens import browser, showing
    from briscola_client.cli.sitting import newcomers, running

    if not (options.in_browser or showing.has_terminal(options)):
        if guided_round := newcomers.welcome(options):
            return learn.run(guided_round)
        raise Refusal("The home screen needs a full terminal. Try: briscola play", Code.BAD_REQUEST)
    if browser.open_running_page(options):
        return 0
    return running.show_table(options, sit_down=None)
