"""What all compiled arrangers and players share, and the built-in ones that need no training."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import arrange_hands, set_values
from hazari_ai._engine.candidates import to_partition
from hazari_ai._engine.dealing import generator
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SMALL_STRENGTHS
from hazari_ai._engine.playing import players
from hazari_ai._engine.tables import percentiles, rankings_of_strengths, tables_for
from hazari_ai._game.cards import Group, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Role

# Kernels take whole numbers. This tells any two percentiles apart, and is within their limit.
RESOLUTION = 1_000_000
_CASUAL_SCORES = {"quad": 60, "troy": 60, "colour-run": 40, "run": 25, "colour": 10}
_CASUAL_SCORES |= {"two-pair": 5, "pair": 5}


@dataclass(frozen=True)
class Compiled(Role):
    """A role that kernels run from its record. It errs in a share `noise` of its choices."""

    name: str
    noise: float = field(default=0.0, kw_only=True)

    def make_record(self) -> Record:
        raise NotImplementedError

    @property
    def record(self) -> Record:
        return _record_of(self)

    @property
    def digest(self) -> str:
        """Whatever decides its choices besides its name and its noise, as text."""
        return ""

    @property
    def fingerprint(self) -> str:  # type: ignore[override]
        return f"{self.digest}~{self.noise:g}" if self.noise else self.digest


@lru_cache(maxsize=256)
def _record_of(role: Compiled) -> Record:
    record = role.make_record()
    record["noise"] = role.noise
    return record


def with_noise(role: Any, noise: float) -> Any:
    """The compiled role with this noise in place of its own."""
    return replace(role, noise=noise)


class CompiledArranger(Compiled):
    """Its error is to swap two cards between groups, keeping the partition valid."""

    def arrange(self, view: View, rng: np.random.Generator) -> Partition:
        return self.split(view.hand, view.rules, view.place - 1, int(rng.integers(2**63)))

    def split(self, hand: Hand, rules: Rules, place: int, key: int = 0) -> Partition:
        """`place` counts from 0, and any chance comes from the key."""
        asked = np.array([hand]), np.array([place]), np.array([key])
        picks, _ = arrange_hands(tables_for(rules), self.record, *asked)
        return to_partition(hand, picks[0], rules)


class CompiledPlayer(Compiled):
    """Its error is to lay any legal group."""

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        """The group that it lays when it does not err."""
        raise NotImplementedError

    def chances(self, view: View) -> dict[Group, float]:
        """The chance of each group that `choose` may give."""
        return {self.choose(view, generator(0)): 1.0}

    def play(self, view: View, rng: np.random.Generator) -> Group:
        if self.noise and rng.random() < self.noise:
            return view.legal[rng.integers(len(view.legal))]
        return self.choose(view, rng)


@dataclass(frozen=True)
class FixedArranger(CompiledArranger):
    """An arranger with a fixed rule. Unless a subclass names another kernel as its `kind`, it takes
    the valid partition whose groups' `values` add up to most.
    """

    rules: Rules
    kind: ClassVar[int] = records.VALUED

    @classmethod
    def build(cls, name: str, rules: Rules, options: dict[str, Any]) -> Self:
        return cls(name, rules)

    def make_record(self) -> Record:
        record = new_record(records.ARRANGER)
        record["kind"] = self.kind
        if self.kind not in (records.RANDOM, records.GREEDY):  # These two read no values.
            set_values(record, *(1 + np.rint(each * RESOLUTION) for each in self.values()))
        return record

    def values(self) -> tuple[Array, Array]:
        """The worth of a small group and of a big one, from 0 to 1, each indexed by strength.

        The first may also be [slot, strength], to value the three small groups differently. Values
        are rounded to millionths, so closer ones tie.
        """
        return percentiles(self.rules)


class RandomArranger(FixedArranger):
    kind = records.RANDOM


class Greedy(FixedArranger):
    kind = records.GREEDY


class Balanced(FixedArranger):
    kind = records.BALANCED


class Peaks(FixedArranger):
    kind = records.PEAKS


class Percentile(FixedArranger):
    def values(self) -> tuple[Array, Array]:
        # To beat three random groups is to beat one, three times over.
        small, big = percentiles(self.rules)
        return small**3, big**3


class ScoringArranger(FixedArranger):
    """It adds up a score for each group, which depends on its slot, its kind and its top rank."""

    def score(self, slot: int, kind: str, top: int) -> float:
        """From 0 to 99."""
        raise NotImplementedError

    def values(self) -> tuple[Array, Array]:
        small, big = np.zeros((BIG_SLOT, SMALL_STRENGTHS)), np.zeros(BIG_STRENGTHS)
        for slot, values in enumerate([*small, big]):
            rankings = rankings_of_strengths(self.rules, slot == BIG_SLOT)
            scores = [self.score(slot, each.kind, each.top_rank) for each in rankings]
            strengths = np.arange(1, len(rankings) + 1)
            # Between equal totals, the stronger groups win.
            values[strengths] = np.array(scores) / 100 + 0.002 * strengths / strengths[-1]
        return small, big


class Casual(ScoringArranger):
    """It collects melds, and never asks which of them can win the trick that they will meet."""

    def score(self, slot: int, kind: str, top: int) -> float:
        score = _CASUAL_SCORES[kind] + top / 3 if kind in _CASUAL_SCORES else 0
        return 0.9 * score if slot == BIG_SLOT else score


class RuleOfThumb(ScoringArranger):
    """Scores that a person can add up at the table, rounded from what `equilibrium` learnt."""

    def score(self, slot: int, kind: str, top: int) -> float:
        score = _free_order_score if self.rules.order == "free" else _descending_score
        return score(slot, kind, top)


def _free_order_score(slot: int, kind: str, top: int) -> int:
    scores = {"quad": 25, "troy": top + 10, "colour-run": top + 3, "run": max(top - 5, 1)}
    return scores.get(kind, 0)


def _descending_score(slot: int, kind: str, top: int) -> int:
    return (
        {"troy": max(top - 5, 2)},
        {"troy": 7, "colour-run": 5, "run": max(top - 10, 0)},
        {"troy": 8, "colour-run": 8, "run": max(top - 5, 1)},
        {"quad": 10, "troy": 10, "colour-run": 10, "run": 10, "colour": max(top - 8, 1)},
    )[slot].get(kind, 0)


class FixedPlayer(CompiledPlayer):
    """A player with a fixed rule, written in plain Python as `choose` and as the kernel `kind`."""

    kind: ClassVar[int]

    @classmethod
    def build(cls, name: str, rules: Rules, options: dict[str, Any]) -> Self:
        return cls(name)

    def make_record(self) -> Record:
        record = new_record(players.PLAYER)
        record["kind"] = self.kind
        return record


class StrongestFirst(FixedPlayer):
    kind = players.STRONGEST_FIRST

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        return view.legal[0]


class Thrifty(FixedPlayer):
    kind = players.THRIFTY

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        legal = view.legal
        if not view.table:
            return legal[0]
        return ([group for group in legal if view.would_take(group)] or legal)[-1]


class RuleOfThumbPlayer(Thrifty):
    kind = players.RULE_OF_THUMB

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        return super().choose(view, rng) if view.table else view.legal[-1]


class RandomPlayer(FixedPlayer):
    kind = players.RANDOM

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        return view.legal[rng.integers(len(view.legal))]

    def chances(self, view: View) -> dict[Group, float]:
        return dict.fromkeys(view.legal, 1 / len(view.legal))


STRONGEST_FIRST, THRIFTY = StrongestFirst("strongest-first"), Thrifty("thrifty")
