"""`hazari best` and `hazari score`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from hazari_ai._api.advice import Adviser
from hazari_ai._cli import flags
from hazari_ai._cli.hands import (
    FileFlag,
    HandArgument,
    RandomFlag,
    answer_each,
    labelled,
    many_hands,
)
from hazari_ai._cli.output import Reporter, reporting, say, say_json
from hazari_ai._engine.pools import open_workers
from hazari_ai._game.cards import Hand
from hazari_ai._game.errors import OptionError
from hazari_ai._game.files import check_writable, write_atomically
from hazari_ai._game.hands_file import HandLine
from hazari_ai._game.notation import parse_hand, parse_partition
from hazari_ai._game.partition import Partition, is_valid
from hazari_ai._game.rules import TRADITIONAL
from hazari_ai._views.advice_text import advice_lines

if TYPE_CHECKING:
    from hazari_ai._advice.results import Advice

TopFlag = Annotated[int, Option(metavar="K", help="How many of the best partitions to show.")]
AllFlag = Annotated[
    str | None,
    Option("--all", metavar="FILE.csv", help="Write every valid partition with its score."),
]
PlotFlag = Annotated[
    str | None,
    Option(metavar="FILE", help="Save the advice as a picture: .png, .svg or .pdf."),
]

_TRADITIONAL_HINT = (
    "At a traditional table the best partition is illegal, as the big group must be the weakest: "
    "use --rules traditional."
)


def best(
    hand: HandArgument = None,
    file: FileFlag = None,
    random: RandomFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    against: flags.AgainstFlag = None,
    play: flags.PlayFlag = None,
    seat: flags.SeatFlag = None,
    totals: flags.TotalsFlag = None,
    samples: flags.SamplesFlag = None,
    top: TopFlag = 5,
    all_: AllFlag = None,
    plot: PlotFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """The best partitions of a hand."""
    chosen = flags.read_rules(rules, set_)
    lines = many_hands(hand, file, random, chosen, seed)
    cards = parse_hand(" ".join(hand), chosen) if hand else None
    if lines is None and scheduler is not None:
        raise OptionError("--scheduler shares out many hands: use it with --file or --random")
    if lines is not None and random == 1 and scheduler is None:
        cards, lines = next(lines).hand, None
    if lines is not None and (all_ or plot):
        raise OptionError("--all and --plot are for one hand, not for --file or --random")
    _check_outputs(all_, plot)
    hint = flags.rules_spec(rules) is None and not set_
    with reporting() as reporter:
        options = (against, play, seat, totals, samples, top, seed, threads)
        adviser = Adviser.of(chosen, *options, reporter)
        if cards is not None:
            advice = adviser.advise(cards, None, threads, reporter)
            _finish(adviser, advice, _answer(advice, json, hint), all_, plot, threads, reporter)
        elif lines is not None:
            in_python = not adviser.situation(Hand()).is_compiled
            with open_workers(threads, scheduler, in_python) as workers:
                answer = partial(_advise_one, adviser, json, hint)
                answer_each(lines, answer, _show_one_of_many, workers, reporter)


def score(
    partition: Annotated[
        list[str],
        Argument(metavar="PARTITION", help="Your groups, with | or / between them."),
    ],
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    against: flags.AgainstFlag = None,
    play: flags.PlayFlag = None,
    seat: flags.SeatFlag = None,
    totals: flags.TotalsFlag = None,
    samples: flags.SamplesFlag = None,
    top: TopFlag = 1,
    all_: AllFlag = None,
    plot: PlotFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """What a partition is worth, and what it loses against the best."""
    chosen = flags.read_rules(rules, set_)
    given = parse_partition(flags.partition_text(partition), chosen)
    _check_outputs(all_, plot)
    hint = flags.rules_spec(rules) is None and not set_
    with reporting() as reporter:
        options = (against, play, seat, totals, samples, top, seed, threads)
        adviser = Adviser.of(chosen, *options, reporter)
        advice = adviser.advise(given.hand, given, threads, reporter)
        _finish(adviser, advice, _answer(advice, json, hint), all_, plot, threads, reporter)


def _check_outputs(table: str | None, plot: str | None) -> None:
    if plot is not None and not plot.lower().endswith((".png", ".svg", ".pdf")):
        raise OptionError(f"--plot needs a file that ends in .png, .svg or .pdf, not '{plot}'")
    for path in (table, plot):
        if path is not None:
            check_writable(path)


def _answer(advice: Advice, json: bool, hint: bool) -> dict[str, Any] | list[str]:
    if json:
        return advice.to_dict()
    illegal_there = hint and not is_valid(Partition.of(advice.best, TRADITIONAL))
    return advice_lines(advice) + [_TRADITIONAL_HINT] * illegal_there


def _advise_one(adviser: Adviser, json: bool, hint: bool, hand: Hand) -> dict[str, Any] | list[str]:
    return _answer(adviser.advise(hand), json, hint)


def _show_one_of_many(line: HandLine, answer: dict[str, Any] | list[str]) -> None:
    if isinstance(answer, dict):
        say_json(labelled(line) | answer)
    else:
        say(f"== {line.id or f'line {line.line}'} ==", *answer, "")


def _finish(
    adviser: Adviser,
    advice: Advice,
    answer: dict[str, Any] | list[str],
    table: str | None,
    plot: str | None,
    threads: int | None,
    reporter: Reporter,
) -> None:
    """Show the answer, then write the files, which take longer."""
    reporter.clear()
    if isinstance(answer, dict):
        say_json(answer)
    else:
        say(*answer)
    if table is not None:
        frame = adviser.table(advice.hand, threads, reporter)
        write_atomically(table, frame.to_csv(index=False, lineterminator="\n"))
    if plot is not None:
        from hazari_ai._views.plots import save_advice

        save_advice(advice, plot, threads, reporter)
