"""Advice: the best partition of a hand or of many, and the worth of any other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

from hazari_ai._advice.adviser import UNKNOWN_TABLE, Adviser
from hazari_ai._advice.batches import frame_of, lines_of, rows_of
from hazari_ai._advice.results import Advice, Explorer
from hazari_ai._base import lazy
from hazari_ai._base.errors import CardError, MissingExtraError, PartitionError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import running
from hazari_ai._formats.notation import CardsLike, PartitionLike, parse_hand, parse_partition
from hazari_ai._game.rules import RulesLike
from hazari_ai._strategies.base import opponents_text
from hazari_ai._strategies.registry import QUICK_ARRANGERS
from hazari_ai._strategies.resolver import OpponentsLike, RoleLike, rules_for


def best_partition(
    hand: CardsLike,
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
    tables: bool | Sequence[OpponentsLike] = False,
) -> Advice:
    """The best partitions of a hand, with figures from deals that did not choose them.

    Parameters
    ----------
    hand
        The cards, as text in any notation or as a list.
    rules
        A `Rules`, or text such as `"traditional,short"`. Default: those of a `Partition` or a
        profile that is given, or else free order.
    against
        One strategy, or three in the order of play after you. Default: `mixed`.
    play
        How you will lay your groups. Default: `equilibrium`.
    seat
        Your place in the first trick, from 1. Default: each place counts equally.
    totals
        The totals of the match, yours first. Partitions then rank by the chance to win it.
    samples
        How many deals a figure rests on. Default: 4,096 or 5,000; fewer against slow strategies.
    top
        How many ideas to list: partitions that differ in more than where their junk goes.
    seed
        The same seed gives the same result, on any number of threads.
    threads
        Default: the cores that the process may use.
    tables
        Also find the best partition for other tables, and set each against every table. Give a
        list of what `against` takes, or True for `equilibrium`, `mixed`, `greedy`, `percentile`,
        `balanced` and `rule-of-thumb`. The table that `against` names always comes first.

    Returns
    -------
    Advice
        `best` is the partition, and `partitions` has the figures of each one listed.
        `tables` is None unless it was asked for.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> advice = hz.best_partition("AKQJT.A87.A53.82", rules="traditional")
    >>> advice.best.categories[:2]
    ('troy', 'colour-run')
    >>> list(hz.best_partition(advice.hand, tables=["greedy"], samples=256).tables.best)
    ['mixed', 'greedy']
    """
    rules = rules_for(rules, against, play, cards=[hand])
    cards = parse_hand(hand, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, top, seed, threads, tables)
    return adviser.advise(cards, None, threads)


def score_partition(
    partition: PartitionLike,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    top: int = 1,
    seed: int = 0,
    threads: int | None = None,
) -> Advice:
    """What a partition is worth, and what it loses against the best.

    Parameters
    ----------
    partition
        The groups in any order: text with `|` between them, or a list.
    rules, against, play, seat, totals, samples, top, seed, threads
        As for `best_partition`.

    Returns
    -------
    Advice
        The given partition is first in `partitions`, and its `behind` is what it loses.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> advice = hz.score_partition("AS 8H 2C | AH 7H 3D | AD 8C 5D | KS QS JS TS")
    >>> advice.partitions[0].is_clearly_behind
    True
    """
    rules = rules_for(rules, against, play, cards=[partition])
    given = parse_partition(partition, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, top, seed, threads)
    return adviser.advise(given.hand, given, threads)


def score_all(
    hand: CardsLike,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> lazy.DataFrame:
    """The expected points of every valid partition of a hand, all on the same deals.

    Parameters
    ----------
    hand, rules, against, play, seat, samples, seed, threads
        As for `best_partition`.
    totals
        The totals that the strategies see. The table is of points all the same.

    Returns
    -------
    pandas.DataFrame
        A row a partition, the best first: `partition`, `points`, `stderr` and `samples`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> len(hz.score_all("AKQJT.A87.A53.82", against="greedy", play="thrifty", samples=64))
    200200
    """
    rules = rules_for(rules, against, play, cards=[hand])
    cards = parse_hand(hand, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, 1, seed, threads)

    from hazari_ai._advice.scoring import default_table_samples, score_table

    situation = replace(adviser.situation, hand=cards)
    samples = adviser.samples or default_table_samples(situation)
    with running(adviser.seed, threads) as run:
        return score_table(situation, samples, run).assign(samples=samples)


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
    rules = rules_for(rules, against, play, cards=hands if isinstance(hands, list | tuple) else ())
    lines = lines_of(hands, rules, seed)
    options: dict[str, Any] = {"rules": rules, "against": against, "play": play, "seat": seat}
    options |= {"totals": totals, "samples": samples, "top": top, "seed": seed, "threads": threads}
    return frame_of(row for _, row in rows_of(lines, out, hands, scheduler, **options) if row)


def explorer(
    hand: CardsLike | PartitionLike | None = None,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Explorer:
    """A Jupyter widget to pick a hand, see its best partitions, and find what your split loses.

    Parameters
    ----------
    hand
        The hand to open on, or your split of it. Default: none, so that you pick one.
    rules, against, play, seat, samples, seed, threads
        As for `best_partition`. Opponents given here join the widget's menu.

    Returns
    -------
    Explorer
        Its `advice` is what it shows. It needs the `notebook` extra.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.explorer("AKQJT.A87.A53.82", rules="traditional").advice.best.categories[0]
    'troy'
    """
    if find_spec("anywidget") is None:
        raise MissingExtraError.of("anywidget", "notebook")
    from hazari_ai._export.widget import Widget, any_split

    rules = rules_for(rules, against, play, cards=[hand])
    cards, groups = [], None
    if hand is not None:
        given: Any = hand if isinstance(hand, str) else list(hand)
        try:
            groups = [[str(card) for card in group] for group in any_split(given, rules)]
            cards = [card for group in groups for card in group]
        except (CardError, PartitionError):
            cards = [str(card) for card in parse_hand(given, rules)]
    options: dict[str, Any] = {"play": play, "samples": samples, "seed": seed, "threads": threads}
    # This is made now so that a wrong option raises here, and not on the page.
    situation = Adviser.of(rules, against, seat=seat, **options).situation
    name = opponents_text(situation.against)
    opponents = {each: each for each in (UNKNOWN_TABLE, *QUICK_ARRANGERS)} | {name: against}
    table = {"rules": rules.to_dict(), "against": name, "seat": situation.place}
    shown = {"cards": cards, "groups": groups, **table}
    return Widget(shown, opponents, partial(best_partition, **options), threads)
