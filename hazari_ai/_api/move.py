"""Which group to lay next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hazari_ai._api.advice import Adviser
from hazari_ai._api.options import RulesLike, check_seat
from hazari_ai._api.resolve import StrategyLike, check_quick
from hazari_ai._engine.progress import SILENT, Progress
from hazari_ai._engine.workers import on_threads
from hazari_ai._game.cards import SEATS
from hazari_ai._game.errors import OptionError, check_range, quoted
from hazari_ai._game.notation import CardsLike, PartitionLike, parse_group, parse_partition
from hazari_ai._game.position import view_after
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View

if TYPE_CHECKING:
    from hazari_ai._advice.move_results import MoveAdvice

DEFAULT_SAMPLES = 8192


def move(
    partition: PartitionLike,
    laid: str | Sequence[CardsLike] = (),
    *,
    rules: RulesLike = None,
    against: StrategyLike = None,
    play: StrategyLike = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    declared: Sequence[int] = (),
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> MoveAdvice:
    """Rank the groups that you may lay now. Nothing is kept between calls.

    `laid` is every group laid in this deal so far, yours too, in order. `seat` is your place in
    the first trick, which otherwise follows from `laid`. `declared` has the places of those who
    declared All-Indi. The other options are those of `best_partition`.
    """
    view = read_position(partition, laid, Rules.parse(rules), seat, declared)
    adviser = Adviser.of(view.rules, against, play, None, totals, samples, 1, seed, threads)
    return advise_in(view, adviser, threads)


def read_position(
    partition: PartitionLike, laid: object, rules: Rules, seat: object, declared: object
) -> View:
    own = parse_partition(partition, rules)
    if isinstance(laid, str):
        laid = [
            text for text in laid.replace("/", "|").replace("\n", "|").split("|") if text.strip()
        ]
    if not isinstance(laid, Sequence) or len(laid) > SEATS * len(own.groups):
        raise OptionError(f"laid must be the groups of one deal, in order, not {quoted(laid)}")
    if not isinstance(declared, list | tuple) or (declared and not rules.all_indi):
        raise OptionError("declared is a list of places from 1 to 4, under rules with all_indi")
    places = [check_range("a place that declared", each, 1, SEATS) for each in declared]
    return view_after(own, [parse_group(group, rules) for group in laid], check_seat(seat), places)


def advise_in(
    view: View, adviser: Adviser, threads: int | None, progress: Progress = SILENT
) -> MoveAdvice:
    from hazari_ai._advice.moves import advise_move
    from hazari_ai._advice.scoring import Run

    situation = adviser.situation(view.hand)
    check_quick("the search", *situation.players, *(each.arranger for each in situation.against))
    with on_threads(threads) as workers:
        run = Run(adviser.seed, workers, progress)
        return advise_move(view, situation, adviser.samples or DEFAULT_SAMPLES, run)
