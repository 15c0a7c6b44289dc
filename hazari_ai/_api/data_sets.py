"""The best partitions of many hands, as a table with a row a hand."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from hazari_ai._advice.results import Advice
from hazari_ai._api.advice import Adviser
from hazari_ai._api.batches import MAX_RANDOM, advise_with, random_lines
from hazari_ai._base import lazy
from hazari_ai._base.checks import check_range, quoted
from hazari_ai._base.errors import CardError, OptionError
from hazari_ai._base.files import PathLike, lock_file
from hazari_ai._base.running import alert, screenful
from hazari_ai._base.stored import errors_at
from hazari_ai._formats.data_set import COLUMNS, GROUPS, DataSetFile, Row, check_path, whole_row
from hazari_ai._formats.hands import HandLine, read_hands
from hazari_ai._formats.notation import CardsLike, parse_hand
from hazari_ai._game.cards import Hand
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._strategies.resolver import OpponentsLike, RoleLike, rules_for

_DTYPES: dict[type, Any] = {int: "int64", float: "float64", bool: "bool", str: "string"}


def best_partitions(
    hands: Iterable[CardsLike] | Mapping[Any, CardsLike] | PathLike | int,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    top: int = 5,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
    out: PathLike | None = None,
) -> lazy.DataFrame:
    """The best partition of each of many hands, as `best_partition` gives it.

    Parameters
    ----------
    hands
        The hands; a dict or Series of them by id; the path of a hands file; or how many to deal
        at random. A file's bad line gets a warning and no row. Any other bad hand is refused
        before the work starts.
    rules, against, play, seat, totals, samples, seed, threads
        As for `best_partition`.
    top
        How many partitions to compare. A row names two, and its `is_clear` speaks of them all.
    scheduler
        The address of a Dask cluster to share the hands over, or `"local"` to start one.
    out
        A CSV file that gets each row as it comes. The same call resumes it.

    Returns
    -------
    pandas.DataFrame
        A row a hand: its `partition`, each group with its category and chance to win, `points`
        and `stderr`, the `runner_up` and its loss, and the options that repeat it.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> table = hz.best_partitions({"mine": "AKQJT.A87.A53.82"}, rules="traditional")
    >>> table.loc[0, ["id", "first_category"]].tolist()
    ['mine', 'troy']
    >>> len(hz.best_partitions(3, rules="traditional", samples=256))
    3
    """
    from pandas import DataFrame

    rules = rules_for(rules, against, play, cards=hands if isinstance(hands, list | tuple) else ())
    lines = _lines_of(hands, rules, seed)
    options: dict[str, Any] = {"rules": rules, "against": against, "play": play, "seat": seat}
    options |= {"totals": totals, "samples": samples, "top": top, "seed": seed, "threads": threads}
    rows = [row for _, row in rows_of(lines, out, hands, scheduler, **options) if row is not None]
    dtypes = {name: _DTYPES[kind] for name, kind in COLUMNS.items()} | {"seat": "Int64"}
    return DataFrame(rows, columns=list(COLUMNS)).astype(dtypes)


def rows_of(
    lines: Iterable[HandLine],
    out: PathLike | None,
    source: object,
    scheduler: str | None,
    **options: Any,
) -> Iterator[tuple[HandLine, Row | None]]:
    """Each line's row, or None for a bad one. Those that `out` holds are not worked out again.

    `source` is the file that the lines come from, if any.
    """
    if out is not None:
        check_path(out, source)
    adviser, remaining = Adviser.of(**options), iter(lines)
    shared = _options_of(adviser)

    def computed(lines: Iterable[HandLine]) -> Iterator[tuple[HandLine, Row | None]]:
        answers = advise_with(adviser, lines, _answer_of, options.get("threads"), scheduler)
        return ((line, answer and whole_row(line, answer, shared)) for line, answer in answers)

    if out is None:
        yield from computed(remaining)
        return
    with lock_file(out):
        file = DataSetFile(out, shared)
        earlier = file.match(remaining)
        new = computed(chain((line for line, stored in earlier if stored is None), remaining))
        kept = []
        for line, stored in earlier:
            row = next(new)[1] if stored is None else file.row_of(line, stored)
            if row is not None:
                kept.append((line, stored or file.add(row)))
            yield line, row
        file.put_in_order(kept)
        for line, row in new:
            if row is not None:
                file.add(row)
            yield line, row


def _lines_of(hands: Any, rules: Rules, seed: int) -> Iterable[HandLine]:
    if isinstance(hands, str | os.PathLike):
        lines = list(read_hands(hands, rules, lambda _: None, alert))
        with screenful(alert, "bad lines") as complain:
            for line in lines:
                if line.hand is None:
                    complain(f"line {line.line}: {line.error}")
        return lines
    if hasattr(hands, "__index__") and not getattr(hands, "ndim", 0):
        return random_lines(check_range("hands", hands, 1, MAX_RANDOM), rules, seed)
    if isinstance(hands, Hand) or hasattr(hands, "columns") or not isinstance(hands, Iterable):
        raise OptionError(
            f"hands is a list or column of hands, a file's path or a count, not {quoted(hands)}"
        )
    named = hands.items() if hasattr(hands, "items") else ((None, hand) for hand in hands)
    return [_line(number, name, hand, rules) for number, (name, hand) in enumerate(named, 1)]


def _line(number: int, name: object, hand: CardsLike, rules: Rules) -> HandLine:
    with errors_at(f"hand {number if name is None else quoted(name)}", CardError):
        return HandLine(number, None if name is None else str(name), parse_hand(hand, rules), None)


def _options_of(adviser: Adviser) -> Row:
    """All that decides a row, besides its hand. Each option is text that its flag reads."""
    situation = adviser.situation(Hand())
    names = [strategy.name for strategy in adviser.against]
    roles = [role for each in adviser.against for role in (each.arranger, each.player)]
    hashes = [role.fingerprint for role in (*roles, adviser.play)]
    return {
        "rules": adviser.rules.name,
        "against": names[0] if len(set(names)) == 1 else ",".join(names),
        "play": adviser.play.name,
        "seat": adviser.seat,
        "totals": adviser.totals and ",".join(map(str, adviser.totals)),
        "samples": adviser.samples or situation.default_samples,
        "top": adviser.top,
        "seed": adviser.seed,
        "quick_trained": situation.is_quick_trained,
        # The letter keeps a table reader from taking a hash of digits for a number.
        "fingerprint": "h" + hashlib.sha256(" ".join(hashes).encode()).hexdigest()[:12],
    }


def _answer_of(advice: Advice) -> Row:
    best, second = advice.ranked[0], advice._second
    row: Row = {"partition": str(advice.best), **best._figures()}
    names = (*GROUPS[: advice.rules.small_groups], GROUPS[-1])
    groups = zip(names, advice.best, advice.best.categories, best.win_chances, strict=True)
    for name, group, category, chance in groups:
        row |= {f"{name}_group": str(group), f"{name}_category": category}
        row[f"{name}_win_chance"] = chance
    if second is not None:
        loss, stderr = second.loss.value, second.loss.stderr
        row |= {"runner_up": str(second.partition), "runner_up_loss": loss}
        row["runner_up_loss_stderr"] = None if math.isnan(stderr) else stderr
    declaring = advice.all_indi and str(advice.all_indi.partition)
    return row | {"is_clear": advice.is_clear, "all_indi": declaring, "valid": advice.valid}
