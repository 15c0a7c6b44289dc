"""Arranging by a user's vectorised score.

A `value` method is asked once, for every kind of group, and becomes a compiled arranger. The score
of `maximise` is asked for each hand, about all its partitions.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hazari_ai._base.errors import StrategyError
from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import set_values
from hazari_ai._engine.candidates import Candidates, find_candidates, to_partition
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.packing import (
    BIG_SLOT,
    BIG_STRENGTHS,
    SLOTS,
    SMALL_STRENGTHS,
    STRENGTH_SHIFT,
    UNITS_MASK,
)
from hazari_ai._engine.tables import every_group, layout_for
from hazari_ai._formats.notation import CardsLike, hand_and_rules, parse_hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Role
from hazari_ai._strategies.baselines import CompiledArranger
from hazari_ai._strategies.resolver import rules_for
from hazari_ai._strategies.users import UserRole, describe_exception
from hazari_ai._strategies.views import GroupArrays

_STEPS = 16_000_000  # the search takes whole numbers below 2**24 as values
_FEWEST_STEPS = 10_000
_MOST_PENALTIES = 1000  # the largest penalty, as a multiple of the unit that all of them share
_WORTH_SHRINKING = 50  # how many times the span of the other values a penalty must be


class GroupKinds(GroupArrays):
    """What `value` gets: flat arrays, with an entry for each kind of group in each slot."""

    def __init__(self, rules: Rules) -> None:
        groups, slots = _kinds_by_slot(rules)
        super().__init__(rules, groups, slots == BIG_SLOT)
        self.slot = slots.copy()  # The user's method may write in it.


def valued_arranger(role: UserRole, rules: Rules) -> Role:
    """The arranger for a class with `value`. It is compiled unless rounding would blur it."""
    values = _ask_values(role.name, role.new().value, rules)
    values = _with_small_penalties(values, _kinds_by_slot(rules)[1])
    kind = _ExactArranger if _is_blurred(values) else _ValuedArranger
    return kind(role.name, rules, values.tobytes(), role.fingerprint, role.file_hashes)


@dataclass(frozen=True)
class _ValuedArranger(CompiledArranger):
    """It holds a `value` method's answers, so a worker needs none of the user's code."""

    rules: Rules
    values: bytes = field(repr=False)  # A float for each of the `GroupKinds`.
    digest: str = ""
    file_hashes: tuple[str, ...] = ()

    def make_record(self) -> Record:
        (groups, slots), exact = _kinds_by_slot(self.rules), np.frombuffer(self.values)
        values = 1 + np.rint((exact - exact.min()) / (np.ptp(exact) or 1) * _STEPS).astype(np.int32)
        strengths, units, is_big = groups >> STRENGTH_SHIFT, groups & UNITS_MASK, slots == BIG_SLOT
        small = np.ones((BIG_SLOT, SMALL_STRENGTHS), np.int32)
        small[slots[~is_big], strengths[~is_big]] = values[~is_big]
        record = new_record(records.ARRANGER)
        record["kind"] = records.VALUED
        big, record["big_unit_value"] = _lines(strengths[is_big], units[is_big], values[is_big])
        set_values(record, small, big)
        return record


@dataclass(frozen=True)
class _ExactArranger(Role):
    """Adds up the values of every partition in Python, for values that the kernels cannot hold."""

    name: str
    rules: Rules
    values: bytes = field(repr=False)
    fingerprint: str = ""
    file_hashes: tuple[str, ...] = ()

    def arrange(self, view: View, rng: np.random.Generator) -> Partition:
        (kinds, slots), values = _kinds_by_slot(self.rules), np.frombuffer(self.values)
        candidates = find_candidates(view.hand, self.rules)
        sums = np.zeros(len(candidates))
        for slot in np.unique(slots):
            kind = np.searchsorted(kinds[slots == slot], candidates.groups[:, slot])
            sums += values[slots == slot][kind]
        return to_partition(view.hand, candidates.examples[sums.argmax()], self.rules)


@lru_cache(maxsize=8)
def _kinds_by_slot(rules: Rules) -> tuple[Array, Array]:
    small, big = (np.unique(each) for each in every_group(rules))
    slots = [np.full(len(small), slot) for slot in range(rules.small_groups)]
    groups = np.concatenate([*[small] * rules.small_groups, big]).astype(np.int64)
    return groups, np.concatenate([*slots, np.full(len(big), BIG_SLOT)])


def _ask_values(name: str, value: Callable[[GroupKinds], Any], rules: Rules) -> Array:
    kinds = GroupKinds(rules)
    try:
        values = np.asarray(value(GroupKinds(rules)))
    except (Exception, SystemExit) as error:
        raise StrategyError(f"strategy '{name}' raised {describe_exception(error)}") from error
    if values.shape != (len(kinds),) or values.dtype.kind not in "biuf":
        raise StrategyError(
            f"strategy '{name}' must give a value for each of the {len(kinds):,} kinds of group, "
            f"not an array of shape {values.shape} and type {values.dtype}"
        )
    values = values.astype(float)
    is_allowed = (np.abs(values) < 1e300) | (values == -np.inf)
    if not is_allowed.all():
        at = is_allowed.argmin()
        raise StrategyError(
            f"strategy '{name}' gave the value {values[at]} to a {kinds.categories[at]} of "
            f"strength {kinds.strengths[at]} in slot {kinds.slot[at]}; "
            "values must be finite, or minus infinity"
        )
    return values


def _with_small_penalties(values: Array, slots: Array) -> Array:
    """Finite values of a narrow span, whose sums rank partitions as those of `values` do."""
    is_banned = values == -np.inf
    values = np.where(is_banned, 0, values)
    for slot in np.unique(slots):
        # Every partition has one group in each slot, so shifting a slot changes no choice.
        values[slots == slot] -= min(values[slots == slot], key=abs)
    values = _shrink_penalties(values)
    values[is_banned] -= _decisive(values)
    return values


def _shrink_penalties(values: Array) -> Array:
    """Look for a large amount of which each value is nearly a multiple, and make it smaller.

    With a penalty of a billion, partitions rank first by how many penalties they pay, and then by
    the rest of their values. They do so too with any penalty that outweighs all the rest.
    """
    largest = np.abs(values).max()
    if largest < 1e-300:
        return values
    for parts in range(1, _MOST_PENALTIES + 1):
        penalty = largest / parts
        multiples = np.rint(values / penalty)
        rest = values - multiples * penalty
        if penalty > _WORTH_SHRINKING * np.ptp(rest):
            rest = _shrink_penalties(rest)  # it may hold a lesser penalty
            shrunk: Array = multiples * _decisive(rest) + rest
            return shrunk
    return values


def _decisive(values: Array) -> float:
    """An amount that is more than any two partitions' sums of these values differ by."""
    return (SLOTS + 0.5) * float(np.ptp(values)) or 1.0


def _is_blurred(values: Array) -> bool:
    """Whether rounding would leave too few steps for the values that hold no penalty."""
    sizes = np.unique(np.abs(values))
    is_tiny = sizes / (np.ptp(values) or 1) * _STEPS < _FEWEST_STEPS
    if is_tiny.sum() <= 1:  # zero needs no steps
        return False
    # A steep curve has many tiny values too, but they lead up to the others without a jump.
    has_jump = (sizes[1:] > 1000 * sizes[:-1])[max(len(sizes) // 10, 1) :].any()
    return bool(is_tiny.mean() > (0.1 if has_jump else 0.75))


def _lines(strengths: Array, units: Array, values: Array) -> tuple[Array, Array]:
    """By strength, a big group's value as an intercept and a slope in its card points.

    Big groups of one strength differ at most in a kicker of 5 or 10 points, so the line is exact.
    """
    intercepts, slopes = np.ones(BIG_STRENGTHS, np.int32), np.zeros(BIG_STRENGTHS, np.int32)
    is_second = np.flatnonzero(np.diff(strengths) == 0) + 1
    slopes[strengths[is_second]] = values[is_second] - values[is_second - 1]
    intercepts[strengths] = values - slopes[strengths] * units
    return intercepts, slopes


class Partitions(GroupArrays):
    """What the score of `maximise` gets: a hand's valid partitions as arrays [partition, group].

    The groups are the small ones from the strongest down, then the big one.
    """

    def __init__(self, candidates: Candidates, every: bool) -> None:
        self._candidates, self._every = candidates, every
        self._slots = np.array([*range(candidates.rules.small_groups), BIG_SLOT])
        groups = candidates.groups.take(candidates.candidate_of, 0) if every else candidates.groups
        # Storing each slot's groups together makes `sum(axis=1)` several times quicker.
        by_slot = np.ascontiguousarray(groups.T[self._slots])
        super().__init__(candidates.rules, by_slot.T, self._slots == BIG_SLOT)

    @cached_property
    def holds(self) -> Array:
        """[partition, group, card]: whether the group holds that card of the sorted hand."""
        if not self._every:
            raise StrategyError("a score that looks at single cards needs maximise(every=True)")
        cards = len(self._candidates.hand)
        by_pick = layout_for(cards)["mask"][:, None] >> np.arange(cards) & 1 == 1
        holds: Array = by_pick[self._candidates.picks[:, self._slots]]
        return holds


def maximise(
    view: View | CardsLike,
    score: Callable[[Partitions], ArrayLike],
    *,
    rules: RulesLike = None,
    every: bool = False,
) -> Partition:
    """The valid partition that scores highest.

    Parameters
    ----------
    view
        The `View` that a strategy was given, or a hand.
    score
        Gets the hand's `Partitions`, and returns a number for each. Their `strengths` are ranks
        from 1, and cannot be compared with the numbers of `strength`.
    rules
        For a hand; a view has its own.
    every
        Partitions with equal strengths and points are passed once, unless this is set. A score
        that looks at single cards needs it.

    Returns
    -------
    Partition

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.maximise("AKQJT.A87.A53.82", lambda groups: groups.strengths[:, -1]).big
    <Group AS AH AD KS>
    """
    if isinstance(view, View):
        hand, rules = hand_and_rules(view)
    else:
        rules = rules_for(rules, cards=[view])
        hand = parse_hand(view, rules)
    candidates = find_candidates(hand, rules)
    partitions = Partitions(candidates, every)
    scores = np.asarray(score(partitions))
    if scores.shape != (len(partitions),) or scores.dtype.kind not in "biuf":
        raise StrategyError(
            f"the score must be a number for each of the {len(partitions):,} partitions, "
            f"not an array of shape {scores.shape} and type {scores.dtype}"
        )
    best = int(scores.argmax())
    if np.isnan(scores[best]):
        raise StrategyError("the score is NaN for some partitions")
    picks = candidates.picks if every else candidates.examples
    return to_partition(candidates.hand, picks[best], candidates.rules)
