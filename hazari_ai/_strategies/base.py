"""What a strategy is: an arranger that splits the hand, and a player that lays the groups."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Protocol, TypeAlias

from hazari_ai._base import lazy
from hazari_ai._game.cards import Card, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View


class Arranger(ABC):
    """Splits a hand. Any class with an `arrange` method will do; this base is optional."""

    @abstractmethod
    def arrange(
        self, view: View, rng: lazy.Generator
    ) -> Partition | str | Iterable[Sequence[Card]]:
        """A valid partition of `view.hand`. All chance must come from `rng`."""

    def declares(self, view: View) -> bool:
        """Whether to declare All-Indi. It is asked only when `view.partition` may."""
        return False


class Player(ABC):
    """Lays groups. Any class with a `play` method will do; this base is optional."""

    @abstractmethod
    def play(self, view: View, rng: lazy.Generator) -> Group | str:
        """One of `view.legal`. It is asked only when there is more than one."""


class Arranges(Protocol):
    def arrange(self, view: View, rng: lazy.Generator, /) -> object: ...


class Plays(Protocol):
    def play(self, view: View, rng: lazy.Generator, /) -> object: ...


class ArrangesMany(Protocol):
    def arrange_many(self, views: Any, rng: lazy.Generator, /) -> object: ...


class PlaysMany(Protocol):
    def play_many(self, views: Any, rng: lazy.Generator, /) -> object: ...


class Values(Protocol):
    def value(self, groups: Any, /) -> object: ...


OwnStrategy: TypeAlias = Arranges | Plays | ArrangesMany | PlaysMany | Values


class Speed(IntEnum):
    """How a strategy makes its decisions, from the slowest way to the quickest.

    Several strategies together have the speed of the slowest, which is their `min`.
    """

    SIMULATING = 0  # Each decision runs simulations of its own.
    PYTHON = 1  # Each decision is one call of a user's method.
    BATCHED = 2  # One call of a user's method decides for many deals.
    COMPILED = 3  # Kernels decide, with no call to Python.


class Role:
    """An arranger or a player that can take a seat any number of times. It can be pickled."""

    name: str
    # A hash of the file or model that decides its behaviour, if there is one.
    fingerprint: str = ""
    # Whether its model comes from the short training that unusual rules get on first use.
    is_quick_trained: bool = False
    # Whether it runs in Python, but decides for a whole batch in one call.
    arranges_many: bool = False
    plays_many: bool = False
    # Hashes of the files that a user's class depends on, besides its source.
    file_hashes: tuple[str, ...] = ()

    @classmethod
    def build(cls, name: str, rules: Rules, options: dict[str, Any]) -> Role:
        """How the registry makes a built-in role, from the options that its entry lists."""
        raise NotImplementedError

    def new(self) -> Any:
        """An object for one seat in one match. A role that keeps no state is its own."""
        return self

    @property
    def record(self) -> Any:
        """The role as kernels take it, or None if it runs only in Python."""
        return None

    @property
    def speed(self) -> Speed:
        """A class may batch only one of its two decisions, so `Strategy` allows for batches."""
        return Speed.PYTHON if self.record is None else Speed.COMPILED

    @property
    def lock(self) -> AbstractContextManager[object]:
        """The lock to hold while it decides. Only objects that share something need a real one."""
        return nullcontext()


@dataclass(frozen=True)
class Strategy:
    """An arranger and a player, ready for one set of rules.

    It may be a mixture of styles, so draw one with `drawn` or `split` before it takes a seat.
    """

    name: str
    arranger: Role
    player: Role

    @cached_property
    def arranging_speed(self) -> Speed:
        arrangers = (style.arranger for style in self.styles)
        return min(Speed.BATCHED if each.arranges_many else each.speed for each in arrangers)

    @cached_property
    def playing_speed(self) -> Speed:
        players = (style.player for style in self.styles)
        return min(Speed.BATCHED if each.plays_many else each.speed for each in players)

    @property
    def speed(self) -> Speed:
        return min(self.arranging_speed, self.playing_speed)

    @property
    def has_batches(self) -> bool:
        return any(each.arranger.arranges_many or each.player.plays_many for each in self.styles)

    @property
    def keeps_notes(self) -> bool:
        """Whether one object arranges a hand and then plays it."""
        is_one_at_a_time = max(self.arranging_speed, self.playing_speed) < Speed.BATCHED
        return self.arranger is self.player and is_one_at_a_time

    @property
    def file_hashes(self) -> list[str]:
        roles = (role for each in self.styles for role in (each.arranger, each.player))
        return sorted({each for role in roles for each in role.file_hashes})

    @property
    def is_quick_trained(self) -> bool:
        return self.arranger.is_quick_trained or self.player.is_quick_trained

    @property
    def fingerprints(self) -> dict[str, str]:
        roles = (self.arranger, self.player)
        return {role.name: role.fingerprint for role in roles if role.fingerprint}

    @property
    def styles(self) -> tuple[Strategy, ...]:
        """The strategies that it may draw, the likeliest first. Unless mixed, it is its own."""
        return (self,)

    @property
    def chances(self) -> tuple[float, ...]:
        return (1.0,)

    def draw(self, keys: lazy.NDArray[Any]) -> lazy.NDArray[Any]:
        """For each key, the index of the style that it draws."""
        drawn: lazy.NDArray[Any] = keys * 0
        return drawn

    def drawn(self, key: int) -> Strategy:
        return self

    def split(self, keys: lazy.NDArray[Any]) -> Iterator[tuple[Strategy, Any]]:
        """Each style that these keys draw, with an index that selects its keys."""
        yield self, slice(None)

    def with_player(self, player: Role, name: str) -> Strategy:
        return Strategy(name, self.arranger, player)


def opponents_text(opponents: Sequence[Strategy]) -> str:
    """The opponents as `against` spells them: one name if all have it, and else three."""
    names = [strategy.name for strategy in opponents]
    return names[0] if len(set(names)) == 1 else ",".join(names)


@dataclass(frozen=True)
class Mix:
    """Strategies by weight, from `mix`. It can be passed wherever a strategy can."""

    weights: tuple[tuple[Any, float], ...]
