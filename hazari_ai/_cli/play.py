"""`hazari play` and `hazari review`."""

from __future__ import annotations

import re
import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, say, show

if TYPE_CHECKING:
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
    from hazari_ai._api.play import sit_down

    chosen, stdout = flags.named_rules(rules, set_), sys.stdout
    # Prompts belong on standard output, which `reporting` keeps for answers alone.
    with reporting(), redirect_stdout(stdout):
        host, kept, hints = sit_down(
            file,
            bots=bots,
            rules=chosen if rules or set_ else None,
            default_rules=chosen,
            hint_against=hint_against,
            hint_play=hint_play,
            seed=seed,
            threads=threads,
        )
        from hazari_ai._cli.dialogue import Dialogue

        try:
            Dialogue(host, kept, hints).run()
        except KeyboardInterrupt:
            say("", *_farewell(kept))
            raise
        say(*_farewell(kept))


def _farewell(kept: RecordFile) -> list[str]:
    from hazari_ai._api.play import bots_to_name_again

    if kept.record is None:
        return []
    path, bots = _for_shell(kept.path), bots_to_name_again(kept.record)
    lines = [f"The record is in {kept.path}."]
    if not kept.record.resume().is_over:
        lines.append(
            f"To go on:     hazari play {path}" + (f" --bots {_for_shell(bots)}" if bots else "")
        )
    return lines + [f"For a review: hazari review {path}"] * bool(kept.record.deals)


def _for_shell(word: str) -> str:
    return word if word.isascii() and not re.search("[ ()]", word) else f'"{word}"'


def review(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="A match record, or deals typed in; - is standard input."),
    ],
    more: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="More of them, of the same players and rules."),
    ] = None,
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
    chosen = flags.read_rules(rules, set_)
    with reporting():
        result = hz.review(
            [file, *(more or [])],
            # HAZARI_RULES is a default, so it gives way to the rules that a file names.
            rules=chosen if rules or set_ else None,
            default_rules=flags.rules_spec(rules),
            player=player,
            against=against,
            play=play,
            samples=samples,
            seed=seed,
            threads=threads,
        )
    show(result.to_dict() if json else [str(result)])
