"""`hazari review`."""

from typing import Annotated

from typer import Argument, Option

from hazari_ai._api.review import DEFAULT_SAMPLES, Played, review_played
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, say, say_json, warn


def review(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="A match record, or deals typed in; - is standard input."),
    ],
    player: Annotated[
        str | None, Option(metavar="NAME", help="Review one player. Default: all four.")
    ] = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    against: Annotated[
        str | None,
        Option(metavar="S", help="What each player takes the others for. Default: equilibrium."),
    ] = None,
    play: flags.PlayFlag = None,
    samples: Annotated[
        int | None,
        Option(metavar="N", help=f"How many deals a loss rests on. Default: {DEFAULT_SAMPLES}."),
    ] = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Grade each choice of a match, and tell luck from skill."""
    chosen = flags.read_rules(rules, set_)
    # HAZARI_RULES is a default, so it gives way to the rules that a file names.
    played = Played.of(file, chosen if rules or set_ else None, chosen)
    for note in played.notes:
        warn(note)
    with reporting() as reporter:
        result = review_played(played, player, against, play, samples, seed, threads, reporter)
    if json:
        say_json(result.to_dict())
    else:
        say(str(result))
