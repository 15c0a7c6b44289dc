"""`hazari best`, `score` and `arrange`, for one hand or for many; and `hazari move`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Exit, Option

import hazari_ai as hz
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import read_text, write_atomically
from hazari_ai._base.running import screenful
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, say, say_json, show, warn
from hazari_ai._formats.names import printable
from hazari_ai._formats.notation import partition_fields
from hazari_ai._formats.outputs import PARTITION_TABLE, PICTURE, check_output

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
) -> None:
    """The best partitions of a hand."""
    chosen, rules_are_assumed = _rules(rules, set_, against)
    options: dict[str, Any] = {"rules": chosen, "against": against, "play": play, "seat": seat}
    options |= {"totals": totals, "samples": samples, "seed": seed, "threads": threads}
    lines = _many_hands(hand, file, random, chosen, seed)
    _check_batch_flags(lines is not None, scheduler, out, tables)
    is_one = lines is None or (random == 1 and scheduler is None and out is None)
    if not is_one and (all_ or plot):
        raise OptionError("--all and --plot are for one hand, not for --file or --random")
    _check_outputs(all_, plot)
    with reporting():
        if lines is None or is_one:
            cards = " ".join(hand or ()) if lines is None else str(next(lines).hand)
            advice = hz.best_partition(cards, top=top, tables=tables, **options)
            show(_present(json, rules_are_assumed, advice))
            _write_outputs(advice, all_, plot, options)
        else:
            options |= {"top": top, "tables": tables, "scheduler": scheduler}
            if out is not None:
                _answer_in_rows(lines, options | {"source": file}, out, json)
            elif json:
                _answer_in_json(lines, options)
            else:
                _answer_in_words(lines, options, "hand" if random else "line", rules_are_assumed)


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
    chosen, rules_are_assumed = _rules(rules, set_, against)
    options: dict[str, Any] = {"rules": chosen, "against": against, "play": play, "seat": seat}
    options |= {"totals": totals, "samples": samples, "seed": seed, "threads": threads}
    _check_outputs(all_, plot)
    with reporting():
        advice = hz.score_partition(flags.partition_text(partition), top=top, **options)
        show(_present(json, rules_are_assumed, advice))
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
) -> None:
    """The partition that a strategy picks, as programs get it."""
    chosen, _ = _rules(rules, set_, strategy)
    lines = _many_hands(hand, file, random, chosen, seed)

    options: dict[str, Any] = {"seat": seat, "totals": totals, "seed": seed, "threads": threads}

    def show_one(line: HandLine | None, made: Arrangement) -> None:
        if json:
            say_json(_label(line) | partition_fields(made, strategy, made.declares))
        else:
            say(str(made))
            if made.declares:
                warn("With this partition it declares All-Indi.")

    with reporting():
        if lines is None:
            show_one(None, hz.arrange(" ".join(hand or ()), strategy, rules=chosen, **options))
        else:
            from hazari_ai._advice.batches import arrange_each

            _show_each(arrange_each(lines, strategy, chosen, **options), show_one)


def _rules(
    given: list[str] | None, assignments: list[str] | None, strategy: str | None
) -> tuple[hz.Rules, bool]:
    """The rules, and whether they are only assumed, as nothing names or carries any."""
    from hazari_ai._strategies.resolver import carried_rules

    rules = flags.named_rules(given, assignments) or carried_rules(strategy)
    return rules or hz.Rules(), rules is None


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
    show_one: Callable[[HandLine, _Answer], None],
    sum_up: Callable[[], None] = lambda: None,
) -> None:
    """Show each good line's answer and report each bad one; sum up, and fail if any was bad."""
    any_bad = False
    with screenful(lambda message: warn(f"hazari: {message}"), "bad lines") as complain:
        for line, answer in answers:
            if answer is None:
                any_bad = True
                complain(f"line {line.line}: {line.error}")
            else:
                show_one(line, answer)
    sum_up()
    if any_bad:
        raise Exit(2)


def _label(line: HandLine | None) -> dict[str, object]:
    """The fields that tie a line of JSON to its hand in the file."""
    if line is None:
        return {}
    return {"line": line.line} | ({} if line.id is None else {"id": line.id})


def _present(json: bool, rules_are_assumed: bool, advice: hz.Advice) -> dict[str, Any] | list[str]:
    from hazari_ai._views.advice_display import advice_lines, traditional_warning

    if json:
        return advice.to_dict()
    return advice_lines(advice) + (traditional_warning(advice) if rules_are_assumed else [])


def _check_batch_flags(
    is_batch: bool, scheduler: str | None, out: str | None, tables: bool
) -> None:
    if not is_batch and scheduler is not None:
        raise OptionError("--scheduler shares out many hands: use it with --file or --random")
    if not is_batch and out is not None:
        raise OptionError(
            "--out writes a row for each of many hands: use it with --file or --random"
        )
    if out is not None and tables:
        raise OptionError("--tables does not fit in the rows of --out: use --json instead")


def _answer_in_json(lines: Iterable[HandLine], options: dict[str, Any]) -> None:
    from hazari_ai._advice.batches import advise_each

    answers = advise_each(lines, hz.Advice.to_dict, **options)
    _show_each(answers, lambda line, answer: say_json(_label(line) | answer))


def _answer_in_rows(
    lines: Iterable[HandLine], options: dict[str, Any], out: str, json: bool
) -> None:
    from hazari_ai._advice.batches import rows_of
    from hazari_ai._views.wording import counted

    rows = 0

    def count(*_: object) -> None:
        nonlocal rows
        rows += 1

    def sum_up() -> None:
        show({"out": out, "rows": rows} if json else [f"{out} has {counted(rows, 'row')}."])

    _show_each(rows_of(lines, out, **options), count, sum_up)


def _answer_in_words(
    lines: Iterable[HandLine], options: dict[str, Any], noun: str, rules_are_assumed: bool
) -> None:
    """Each answer under its id or its `noun` and number, then one warning for them all."""
    from hazari_ai._advice.batches import advise_each
    from hazari_ai._views.advice_display import is_traditional, traditional_batch_warning

    illegal = 0

    def show_one(line: HandLine, answer: tuple[str, hz.Partition]) -> None:
        nonlocal illegal
        text, partition = answer
        illegal += rules_are_assumed and not is_traditional(partition)
        say(f"== {printable(line.id or f'{noun} {line.line}')} ==", text, "")

    def sum_up() -> None:
        if illegal:
            say(traditional_batch_warning(illegal))

    _show_each(advise_each(lines, _text_and_best, **options), show_one, sum_up)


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
