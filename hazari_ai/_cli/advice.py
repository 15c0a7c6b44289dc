"""`hazari best`, `score` and `arrange`, for one hand or for many; and `hazari move`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._base.checks import printable
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import read_text, write_atomically
from hazari_ai._base.running import screenful
from hazari_ai._cli import flags
from hazari_ai._cli.main import BAD_INPUT
from hazari_ai._cli.output import reporting, say, show, warn
from hazari_ai._formats.notation import partition_fields
from hazari_ai._formats.outputs import PARTITION_TABLE, PICTURE, check_output
from hazari_ai._views.wording import counted

if TYPE_CHECKING:
    from hazari_ai._formats.hands import HandLine
    from hazari_ai._strategies.bot import Arrangement

HandArgument = Annotated[
    list[str] | None,
    Argument(metavar="HAND", help="Your cards, such as AS 10h K♦ ..., in quotes or not."),
]
FileFlag = Annotated[
    str | None,
    Option("--file", metavar="FILE", help="Many hands, one a line; - is standard input."),
]
RandomFlag = Annotated[int | None, Option("--random", metavar="N", help="Deal N hands at random.")]

TopFlag = Annotated[int, Option(metavar="K", help="How many of the best partitions to show.")]
AllFlag = Annotated[
    str | None,
    Option("--all", metavar="FILE.csv", help="Write every valid partition with its score."),
]
PlotFlag = Annotated[
    str | None,
    Option(metavar="FILE", help="Save the advice as a picture: .png, .svg or .pdf."),
]
OutFlag = Annotated[
    str | None,
    Option(metavar="FILE.csv", help="Write a row for each of many hands. Run it again to resume."),
]
TablesFlag = Annotated[
    bool, Option("--tables", help="Set the best partition for each kind of table against them all.")
]


_Answer = TypeVar("_Answer")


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
    tables: TablesFlag = False,
    all_: AllFlag = None,
    plot: PlotFlag = None,
    out: OutFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
) -> int:
    """The best partitions of a hand."""
    options, are_rules_assumed = _advice_options(locals())
    lines = _many_hands(hand, file, random, options["rules"], seed)
    if lines is None and (scheduler is not None or out is not None):
        raise OptionError("--out and --scheduler are for many hands: use --file or --random")
    if out is not None and tables:
        raise OptionError("--tables does not fit in the rows of --out: use --json instead")
    if lines is None or (random == 1 and scheduler is None and out is None):
        _check_outputs(all_, plot)
        with reporting():
            cards = " ".join(hand or ()) if lines is None else str(next(lines).hand)
            advice = hz.best_partition(cards, top=top, tables=tables, **options)
            _show_advice(advice, json, are_rules_assumed)
            _write_outputs(advice, all_, plot, options)
        return 0
    if all_ or plot:
        raise OptionError("--all and --plot are for one hand, not for --file or --random")
    options |= {"top": top, "tables": tables, "scheduler": scheduler}
    with reporting():
        if out is not None:
            return _answer_in_rows(lines, options | {"source": file}, out, json)
        if json:
            return _answer_in_json(lines, options)
        return _answer_in_words(lines, options, "hand" if random else "line", are_rules_assumed)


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
    options, are_rules_assumed = _advice_options(locals())
    _check_outputs(all_, plot)
    with reporting():
        advice = hz.score_partition(flags.partition_text(partition), top=top, **options)
        _show_advice(advice, json, are_rules_assumed)
        _write_outputs(advice, all_, plot, options)


def arrange(
    hand: HandArgument = None,
    strategy: Annotated[
        str, Option(metavar="S", help="A built-in strategy, or ./file.py:Class.")
    ] = "equilibrium",
    file: FileFlag = None,
    random: RandomFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    seat: Annotated[int, Option(metavar="1-4", help="Its place in the first trick.")] = 1,
    totals: flags.TotalsFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> int:
    """The partition that a strategy picks, as programs get it."""
    from hazari_ai._strategies.resolver import rules_for

    chosen = rules_for(flags.named_rules(rules, set_), strategy)
    lines = _many_hands(hand, file, random, chosen, seed)

    options: dict[str, Any] = {"seat": seat, "totals": totals, "seed": seed, "threads": threads}

    def show_one(line: HandLine | None, made: Arrangement) -> None:
        if json:
            show(_label(line) | partition_fields(made, strategy, made.declares))
        else:
            say(str(made))
            if made.declares:
                warn("With this partition it declares All-Indi.")

    with reporting():
        if lines is None:
            show_one(None, hz.arrange(" ".join(hand or ()), strategy, rules=chosen, **options))
            return 0
        from hazari_ai._advice.batches import arrange_each

        return _show_each(arrange_each(lines, strategy, chosen, **options), show_one)


def _advice_options(given: dict[str, Any]) -> tuple[dict[str, Any], bool]:
    """The options that `best` and `score` share, and whether nothing named or carried the rules."""
    from hazari_ai._strategies.resolver import carried_rules

    rules = flags.named_rules(given["rules"], given["set_"]) or carried_rules(given["against"])
    shared = ("against", "play", "seat", "totals", "samples", "seed", "threads")
    return {name: given[name] for name in shared} | {"rules": rules or hz.Rules()}, rules is None


def _many_hands(
    typed: Sequence[str] | None, file: str | None, count: int | None, rules: hz.Rules, seed: int
) -> Iterator[HandLine] | None:
    """The hands of `--file` or `--random`, or None if one hand was typed."""
    if bool(typed) + (file is not None) + (count is not None) != 1:
        raise OptionError("give one of: a hand, --file FILE, or --random N")
    if count is not None:
        from hazari_ai._advice.batches import random_lines

        return random_lines(count, rules, seed)
    if file is None:
        return None
    from hazari_ai._formats.hands import read_hands

    # The first line is read now, so that a missing file is refused before any work.
    lines = read_hands(file, rules, warn)
    return itertools.chain([next(lines)], lines)


def _show_each(
    answers: Iterable[tuple[HandLine, _Answer | None]],
    show_one: Callable[[HandLine, _Answer], object],
) -> int:
    """Show each good line's answer and report each bad one. Returns the command's exit status."""
    status = 0
    with screenful(lambda message: warn(f"hazari: {message}"), "bad lines") as complain:
        for line, answer in answers:
            if answer is None:
                status = BAD_INPUT
                complain(f"line {line.line}: {line.error}")
            else:
                show_one(line, answer)
    return status


def _label(line: HandLine | None) -> dict[str, object]:
    """The fields that tie a line of JSON to its hand in the file."""
    if line is None:
        return {}
    return {"line": line.line} | ({} if line.id is None else {"id": line.id})


def _show_advice(advice: hz.Advice, json: bool, are_rules_assumed: bool) -> None:
    from hazari_ai._views.advice_display import traditional_warning

    warning = traditional_warning(advice) if are_rules_assumed and not json else []
    show(advice.to_dict() if json else [str(advice), *warning])


def _answer_in_json(lines: Iterable[HandLine], options: dict[str, Any]) -> int:
    from hazari_ai._advice.batches import advise_each

    answers = advise_each(lines, hz.Advice.to_dict, **options)
    return _show_each(answers, lambda line, answer: show(_label(line) | answer))


def _answer_in_rows(
    lines: Iterable[HandLine], options: dict[str, Any], out: str, json: bool
) -> int:
    from hazari_ai._advice.batches import rows_of

    written: list[int] = []
    status = _show_each(rows_of(lines, out, **options), lambda line, _: written.append(line.line))
    rows = len(written)
    show({"out": out, "rows": rows} if json else [f"{out} has {counted(rows, 'row')}."])
    return status


def _answer_in_words(
    lines: Iterable[HandLine], options: dict[str, Any], noun: str, are_rules_assumed: bool
) -> int:
    """Each answer under its id or its `noun` and number, then one warning for them all."""
    from hazari_ai._advice.batches import advise_each
    from hazari_ai._views.advice_display import is_traditional, traditional_batch_warning

    illegal = 0

    def show_one(line: HandLine, answer: tuple[str, hz.Partition]) -> None:
        nonlocal illegal
        text, partition = answer
        illegal += are_rules_assumed and not is_traditional(partition)
        say(f"== {printable(line.id or f'{noun} {line.line}')} ==", text, "")

    status = _show_each(advise_each(lines, _text_and_best, **options), show_one)
    if illegal:
        say(traditional_batch_warning(illegal))
    return status


def _text_and_best(advice: hz.Advice) -> tuple[str, hz.Partition]:
    return str(advice), advice.best


def _check_outputs(table: str | None, plot: str | None) -> None:
    if plot is not None and not plot.lower().endswith((".png", ".svg", ".pdf")):
        raise OptionError(f"--plot needs a file that ends in .png, .svg or .pdf, not '{plot}'")
    if table is not None and table == plot:
        raise OptionError("--all and --plot need a file each")
    check_output(table, PARTITION_TABLE)
    check_output(plot, PICTURE)


def _write_outputs(
    advice: hz.Advice, table: str | None, plot: str | None, options: dict[str, Any]
) -> None:
    if table is not None:
        frame = hz.score_all(advice.hand, **options)
        write_atomically(table, frame.to_csv(index=False, lineterminator="\n"))
    if plot is not None:
        from hazari_ai._views.advice_plots import save_advice, save_tables

        if advice.tables is not None:
            save_tables(advice, advice.tables, plot)
        else:
            save_advice(advice, advice.all_losses(options["threads"]), plot)


def move(
    position: Annotated[
        list[str] | None,
        Argument(metavar="PARTITION", help="Your partition; or a whole position as a JSON object."),
    ] = None,
    laid: Annotated[
        list[str] | None,
        Option(metavar="G|G|...", help="Every group laid in this deal, yours too, in order."),
    ] = None,
    file: Annotated[
        str | None, Option(metavar="FILE", help="The position as JSON; - is standard input.")
    ] = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    against: flags.AgainstFlag = None,
    play: flags.PlayFlag = None,
    seat: Annotated[
        int | None,
        Option(metavar="1-4", help="Your place in the first trick. Default: as --laid shows."),
    ] = None,
    totals: flags.TotalsFlag = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="Deals of the hidden cards. Default: 8192.")
    ] = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Which group to lay next, given what has been laid."""
    from hazari_ai._formats.positions import read_position_json

    if bool(position) == (file is not None):
        raise OptionError("give your partition, a position as JSON, or --file FILE")
    text = read_text(file) if file is not None else flags.partition_text(position or [])
    is_json = file or text.lstrip().startswith("{")
    given: dict[str, Any] = read_position_json(text) if is_json else {"partition": text}
    if "rules" not in given:
        given["rules"] = flags.named_rules(rules, set_)
    elif rules or set_:
        raise OptionError("the position names its rules, so --rules and --set cannot be given too")
    by_flag = {"laid": laid and "|".join(laid), "seat": seat, "totals": totals}
    given |= {name: value for name, value in by_flag.items() if value is not None}
    with reporting():
        advice = hz.move(
            **given, against=against, play=play, samples=samples, seed=seed, threads=threads
        )
    show(advice.to_dict() if json else [str(advice)])
