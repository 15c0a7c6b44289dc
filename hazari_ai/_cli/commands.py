"""The list of commands."""

from collections.abc import Callable

import typer

from hazari_ai._cli import advice, arena, game, learning, play, serve
from hazari_ai._cli.output import say
from hazari_ai._version import __version__

_COMMANDS: tuple[Callable[..., int | None], ...] = (
    *(advice.best, advice.score, advice.arrange, game.compare, advice.move),
    *(game.rules, game.strategies, arena.match, arena.tournament, arena.sweep),
    *(learning.train, learning.exploit, learning.profile, play.play, play.review),
    *(serve.serve, serve.export),
)


def build_app(name: str = "") -> typer.Typer:
    """The application. Each command takes time to build, so a known name builds only that one."""
    # Help is plain text, because loading Rich would take longer than all the rest of `--help`.
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_hazari)
    for command in [each for each in _COMMANDS if each.__name__ == name] or _COMMANDS:
        app.command()(command)
    return app


def _hazari(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Show the version."),
) -> None:
    """Advice and experiments for Hazari. Start with:

    hazari best AS AH AD KS QS JS 10S 8H 8C 7H 5D 3D 2C
    """
    if context.invoked_subcommand is None:
        say(f"hazari {__version__}" if version else context.get_help())
