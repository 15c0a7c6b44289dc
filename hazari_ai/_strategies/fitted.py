"""The arranger and the player that a profile's numbers describe, and a profile as a strategy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import StrategyError
from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import set_values
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.playing import players
from hazari_ai._engine.tables import percentiles, tables_for
from hazari_ai._formats.profiles import GRADES_OF_KIND, PREFERENCES, Style
from hazari_ai._game.cards import Group
from hazari_ai._game.ranking import CATEGORIES
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.baselines import CompiledArranger, CompiledPlayer, with_noise
from hazari_ai._strategies.mixed import mixture

_COUNTS = np.array([GRADES_OF_KIND[kind] for kind in CATEGORIES])
FIRST_GRADE = _COUNTS.cumsum() - _COUNTS  # by kind
KIND_OF_GRADE = np.repeat(np.arange(len(_COUNTS)), _COUNTS)
_UNIT = 1000  # kernels take whole numbers, this many to a unit of value
_TIE_BREAK = 0.05  # the value of being the strongest group rather than the weakest
_SLACK = 0.05  # differences of value that the branch and bound may overlook, to be quicker


class Grading(NamedTuple):
    """The grade of each strength, for groups of one size. A grade is a band within one kind."""

    grade: Array
    # A strength's value is read off the line through those of two neighbouring grades of its kind.
    lower: Array
    upper: Array
    along: Array  # 0 at the middle of the lower grade, and 1 at that of the upper


@lru_cache(maxsize=32)
def gradings(rules: Rules) -> tuple[Grading, ...]:
    """A grading for each slot."""
    tables, (small, big) = tables_for(rules), percentiles(rules)
    small_slots = [_grading(tables["small_kind"], small)] * BIG_SLOT
    return (*small_slots, _grading(tables["big_kind"], big))


def _grading(kinds: Array, beaten: Array) -> Grading:
    share = np.zeros(len(kinds))  # the share of its own kind that each strength beats
    # The array is padded after the last strength of the highest kind.
    is_real = np.arange(len(kinds)) < kinds.argmax() + (kinds == kinds.max()).sum()
    for kind in np.unique(kinds):
        own = beaten[(kinds == kind) & is_real]
        share[kinds == kind] = (beaten[kinds == kind] - own.min()) / max(np.ptp(own), 1e-12)
    count, first = _COUNTS[kinds], FIRST_GRADE[kinds]
    position = share.clip(0, 1) * count
    lower = np.clip(np.floor(position - 0.5), 0, np.maximum(count - 2, 0)).astype(np.int64)
    grade = np.minimum(position.astype(np.int64), count - 1)
    upper = np.minimum(lower + 1, count - 1)
    return Grading(first + grade, first + lower, first + upper, position - 0.5 - lower)


@dataclass(frozen=True)
class FittedArranger(CompiledArranger):
    """Takes the valid partition with the highest sum of `values[slot][grade]`, interpolated."""

    rules: Rules
    values: tuple[tuple[float, ...], ...]

    @property
    def digest(self) -> str:
        return repr(self.values)

    def make_record(self) -> Record:
        by_slot = []
        for values, grading in zip(np.array(self.values), gradings(self.rules), strict=True):
            low, high = values[grading.lower], values[grading.upper]
            rising = _TIE_BREAK * np.linspace(0, 1, len(low))
            by_slot.append(np.rint((low + (high - low) * grading.along + rising) * _UNIT))
        record = new_record(records.ARRANGER)
        record["kind"], record["slack"] = records.VALUED, _SLACK * _UNIT
        set_values(record, np.array(by_slot[:BIG_SLOT]), by_slot[BIG_SLOT])
        return record


def turn_index(view: View) -> tuple[int, int, int, int]:
    """A turn as an index into a tabular player's policy."""
    small = [group for group in view.legal if not group.is_big]
    may_lay_big = int(len(small) < len(view.legal))
    return len(small), may_lay_big, len(view.table), sum(map(view.would_take, small))


def move_index(view: View, group: Group) -> int:
    return BIG_SLOT if group.is_big else view.legal.index(group)


@cache
def move_features(small_groups: int) -> tuple[Array, Array]:
    """For each cell of a tabular policy: whether its move is legal, and its PREFERENCES."""
    small, may_lay_big, turn, able, move = np.indices(players.POLICY_SHAPE)
    is_big, leads = move == BIG_SLOT, turn == 0
    strongest, weakest, takes = move == 0, move == small - 1, move < able
    follows, discards = ~leads & (able > 0), ~leads & (able == 0)
    described = {
        "lead_big_first": is_big & (small == small_groups),
        "lead_big_later": is_big & (small < small_groups),
        "lead_strongest": leads & strongest,
        "lead_weakest": leads & weakest,
        "take_early": follows & takes & (turn < 3),
        "take_last": follows & takes & (turn == 3),
        "take_cheaply": follows & (move == able - 1),
        "follow_strongest": follows & strongest,
        "follow_weakest": follows & weakest,
        "discard_strongest": discards & strongest,
        "discard_weakest": discards & weakest,
    }
    is_legal = np.where(is_big, (may_lay_big == 1) | (small == 0), move < small)
    return is_legal, np.stack([described[name] for name in PREFERENCES], axis=-1).astype(float)


def policy_of(preferences: Array, small_groups: int) -> Array:
    """A tabular policy: a softmax over the legal moves of each kind of turn."""
    is_legal, features = move_features(small_groups)
    logits = np.where(is_legal, features @ preferences, -np.inf)
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    policy: Array = weights / weights.sum(axis=-1, keepdims=True)
    return policy


@dataclass(frozen=True)
class FittedPlayer(CompiledPlayer):
    """Draws its move from the softmax of its `preferences`."""

    rules: Rules
    preferences: tuple[float, ...]

    @property
    def digest(self) -> str:
        return repr(self.preferences)

    def make_record(self) -> Record:
        record = new_record(players.PLAYER)
        record["kind"] = players.TABULAR
        record["policy"] = policy_of(np.array(self.preferences), self.rules.small_groups)
        return record

    def chances(self, view: View) -> dict[Group, float]:
        policy = self.record["policy"][turn_index(view)]
        return {group: policy[move_index(view, group)] for group in view.legal}

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        bounds = self.record["policy"][turn_index(view)].cumsum()
        move = int(np.searchsorted(bounds, rng.random(), side="right"))
        return view.legal[min(move, len(view.legal) - 1)]


@dataclass(frozen=True, eq=False)
class Prior:
    """What a table is taken to be before anything is seen: the pool, and the other quick styles.

    A profile may name only these roles, so no profile can have a file or code loaded.
    """

    rules: Rules
    pool: Strategy
    arrangers: Mapping[str, Strategy]  # each with its usual player
    players: Mapping[str, Role]

    def __hash__(self) -> int:
        return hash((self.rules, self.pool.arranger.fingerprint))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prior) and (self.rules, self.pool) == (other.rules, other.pool)

    def strategy(self, name: str, styles: Sequence[Style]) -> Strategy:
        return mixture(name, [(self._style(each), each.chance) for each in styles])

    def _style(self, style: Style) -> Strategy:
        for given, known in ((style.arranger, self.arrangers), (style.player, self.players)):
            if isinstance(given, str) and given not in known:
                raise StrategyError(
                    f"the profile names {quoted(given)}, which is no quick strategy"
                )
        arranger = (
            self.arrangers[style.arranger].arranger
            if isinstance(style.arranger, str)
            else FittedArranger("fitted", self.rules, tuple(map(tuple, style.arranger)))
        )
        player = (
            self.players[style.player]
            if isinstance(style.player, str)
            else FittedPlayer(
                "fitted", self.rules, tuple(style.player[name] for name in PREFERENCES)
            )
        )
        return Strategy(
            f"{arranger.name}/{player.name}",
            with_noise(arranger, style.arranger_noise),
            with_noise(player, style.player_noise),
        )
