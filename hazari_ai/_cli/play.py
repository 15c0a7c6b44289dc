"""`hazari play` and `hazari review`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._base.running import thread_count
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, show
from hazari_ai._formats.outputs import RecordFile


def play(
    file: Annotated[
        str | None,
        Argument(
            metavar="[FILE]",
            help="Where to keep the record. If it holds a match, that match goes on. "
            "Default: a new hazari-match-N.json.",
        ),
    ] = None,
    bots: Annotated[
        str | None,
        Option(
            metavar="B[,B,B]",
            help="easy, medium, hard, expert or any strategy, in the order of play after you. "
            "Default: medium.",
        ),
    ] = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    hint_against: Annotated[
        str | None,
        Option(
            metavar="S",
            help="What hints take the bots for. Default: the bots themselves if they are quick "
            "and built in, and else equilibrium.",
        ),
    ] = None,
    hint_play: Annotated[
        str | None,
        Option(metavar="PLAYER", help="How hints take you to lay groups. Default: equilibrium."),
    ] = None,
    seed: Annotated[
        int | None,
        Option(metavar="N", help="The same seed deals the same cards. Default: a new one."),
    ] = None,
    threads: flags.ThreadsFlag = None,
) -> None:
    """Play a match against three bots, or go on with one."""
    from hazari_ai import _play
    from hazari_ai._cli.dialogue import Dialogue
    from hazari_ai._review.assumptions import check_assumptions

    chosen, threads = flags.named_rules(rules, set_), thread_count(threads)
    named = None if bots is None else _play.read_bots(bots)
    check_assumptions(hint_against, hint_play)
    kept, stdout = RecordFile(file), sys.stdout
    if kept.record is not None:  # HAZARI_RULES is only a default, so it gives way to the record.
        _play.check_resumable(
            kept.record, kept.path, chosen if rules or set_ else None, named, seed
        )
    # Prompts belong on standard output, which `reporting` keeps for answers alone.
    with reporting(), redirect_stdout(stdout):
        record = kept.record or _play.match_against(named, chosen, hint_against, seed)
        hints = _play.Hints.of(record, hint_against, hint_play, threads)
        Dialogue(_play.seated_match(record, threads), kept, hints).run()


def review(
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="Match records or typed deals; - is standard input."),
    ],
    player: Annotated[
        str | None, Option(metavar="NAME", help="Review one player. Default: all four.")
    ] = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    against: Annotated[
        str | None,
        Option(
            metavar="S",
            help="What each player takes the others for. Default: the quick built-in bots "
            "that a record names, equilibrium for other bots, and mixed for a person.",
        ),
    ] = None,
    play: flags.PlayFlag = None,
    samples: Annotated[
        int | None,
        Option(metavar="N", help="How many deals a loss rests on. Default: 2048."),
    ] = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Grade each choice of a match, and tell luck from skill."""
    options = flags.as_file_options(locals())
    with reporting():
        result = hz.review(options.pop("files"), **options)
    show(result.to_dict() if json else [str(result)])
