"""The answer about a move: the figures of each, and what the opponents may hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hazari_ai._advice.results import Scored
from hazari_ai._base import lazy
from hazari_ai._base.shown import Shown, views
from hazari_ai._game.cards import SEATS, Card, Group
from hazari_ai._game.ranking import strength
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View

_LIKELY = 0.25  # the least chance at which a hidden group is worth naming
_MOSTLY = 0.8  # a group with this share of the chance of all its equals is named with its suits
_FEWEST_SIGHTINGS = 16  # a sampled group that turned up less often may be a fluke
UNEXPLAINED = 0.05  # below this share, `explained` says that an opponent must have erred


@dataclass(frozen=True, kw_only=True)
class ScoredMove(Scored):
    """One move's figures. Its points are those of the whole deal."""

    group: Group
    win_chance: float  # to take this trick
    trick_points: tuple[float, ...]  # what the side wins in each small trick in turn, then the big

    def to_dict(self) -> dict[str, Any]:
        return {
            "group": [str(card) for card in self.group],
            **self._figures(),
            "win_chance": self.win_chance,
            "trick_points": list(self.trick_points),
        }


class Holding(NamedTuple):
    """A group that an opponent may still have in hand."""

    group: Group
    chance: float

    def to_dict(self) -> dict[str, Any]:
        return {"group": [str(card) for card in self.group], "chance": self.chance}


class Likely(NamedTuple):
    """A holding worth naming. It may stand for several that differ only in their suits."""

    group: Group
    chance: float
    unsure: frozenset[Card] = frozenset()  # the cards whose suits may be others

    @property
    def sure(self) -> set[Card]:
        return set(self.group) - self.unsure


@dataclass(frozen=True)
class MoveAdvice(Shown):
    """The legal moves, the best first."""

    view: View = field(repr=False)
    against: tuple[str, ...]
    seed: int
    samples: int
    moves: tuple[ScoredMove, ...]
    explained: float  # the share of the weight on deals in which the opponents made no error
    quick_trained: bool
    exact: bool  # whether the deals of the unseen cards were listed rather than sampled
    # For each opponent in the order of play: its likeliest groups, and the chance of each style.
    holdings: tuple[tuple[Holding, ...], ...]
    styles: tuple[dict[str, float], ...]
    stand_ins: tuple[str, ...] = ()  # slow or Python strategies, read through a fitted profile

    @property
    def best(self) -> Group:
        return self.moves[0].group

    @property
    def rules(self) -> Rules:
        return self.view.rules

    @property
    def likely_holdings(self) -> tuple[tuple[Likely, ...], ...]:
        """For each opponent, likely groups that it could hold together, in partition order."""
        least = _LIKELY if self.exact else max(_LIKELY, _FEWEST_SIGHTINGS / self.samples)
        likely = (
            [one for one in _pooled(each, self.rules) if one.chance >= least]
            for each in self.holdings
        )
        return tuple(
            _held_together(each, _small_groups_left(self.view, step), self.rules)
            for step, each in enumerate(likely, 1)
        )

    @property
    def is_unexplained(self) -> bool:
        """Whether the assumed opponents could hardly have reached this position without erring."""
        return self.explained < UNEXPLAINED

    def to_dict(self) -> dict[str, Any]:
        return {
            "best": [str(card) for card in self.best],
            "rules": self.rules.to_dict(),
            "against": list(self.against),
            "quick_trained": self.quick_trained,
            "seat": self.view.place,
            "seed": self.seed,
            "samples": self.samples,
            "explained": self.explained,
            "exact": self.exact,
            "holdings": [[one.to_dict() for one in each] for each in self.holdings],
            "styles": list(self.styles),
            "stand_ins": list(self.stand_ins),
            "moves": [move.to_dict() for move in self.moves],
        }

    def to_frame(self) -> lazy.DataFrame:
        from pandas import DataFrame

        return DataFrame([move.to_dict() | {"group": str(move.group)} for move in self.moves])

    def __str__(self) -> str:
        return views().to_text(self)


def _pooled(holdings: tuple[Holding, ...], rules: Rules) -> list[Likely]:
    """Groups of one strength play alike, so their chances add up where no suits stand out."""
    rest, pooled = list(holdings), []
    while rest:
        first = rest[0]
        rivals = [each for each in rest if _are_rivals(first.group, each.group, rules)]
        rest = [each for each in rest if each not in rivals]
        total = min(sum(each.chance for each in rivals), 1.0)
        unsure = frozenset(card for each in rivals for card in set(first.group) - set(each.group))
        is_plain = first.chance >= _MOSTLY * total
        pooled.append(Likely(*first) if is_plain else Likely(first.group, total, unsure))
    return sorted(pooled, key=lambda each: -each.chance)


def _are_rivals(one: Group, other: Group, rules: Rules) -> bool:
    """Whether groups are equally strong and share a card, so that a hand holds only one of them."""
    is_equal = len(one) == len(other) and strength(one, rules) == strength(other, rules)
    return is_equal and not set(one).isdisjoint(other)


def _held_together(likely: list[Likely], small_groups: int, rules: Rules) -> tuple[Likely, ...]:
    """`likely` has the likeliest first, so of two that clash the less likely is left out."""
    kept: list[Likely] = []
    for each in likely:
        same_size = sum(len(one.group) == len(each.group) for one in kept)
        has_room = same_size < (1 if each.group.is_big else small_groups)
        if has_room and not any(each.sure & one.sure for one in kept):
            kept.append(each)
    return tuple(sorted(kept, key=lambda one: (one.group.is_big, -strength(one.group, rules))))


def _small_groups_left(view: View, step: int) -> int:
    """Those of the opponent who sits this many places after the viewer."""
    laid = [trick.groups[0] for trick in view.tricks]
    laid += view.table[:1] if step + len(view.table) >= SEATS else ()
    return view.rules.small_groups - sum(not group.is_big for group in laid)
