"""What a strategy is: an arranger that splits the hand, and a player that lays the groups."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hazari_ai._game.cards import Card, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View

if TYPE_CHECKING:
    from numpy.random import Generator


class Arranger(ABC):
    """Splits a hand. Any class with an `arrange` method will do; this base is optional."""

    @abstractmethod
    def arrange(self, view: View, rng: Generator) -> Partition | str | Iterable[Sequence[Card]]:
        """A valid partition of `view.hand`. All chance must come from `rng`."""

    def declares(self, view: View) -> bool:
        """Whether to declare All-Indi. It is asked only when `view.partition` may."""
        return False


class Player(ABC):
    """Lays groups. Any class with a `play` method will do; this base is optional."""

    @abstractmethod
    def play(self, view: View, rng: Generator) -> Group | str:
        """One of `view.legal`. It is asked only when there is more than one."""


class Role(ABC):
    """An arranger or a player that can take a seat any number of times. It can be pickled."""

    name: str
    # A hash of the file or model that its behaviour rests on, if there is one.
    fingerprint: str = ""
    # Whether each decision runs simulations of its own.
    is_slow: bool = False
    # Whether it rests on the short training that unusual rules get on first use.
    is_quick_trained: bool = False

    @abstractmethod
    def new(self) -> Any:
        """An object for one seat in one match, which remembers nothing from any other."""

    @property
    def record(self) -> Any:
        """The role as kernels take it, or None if it runs only in Python."""
        return None


@dataclass(frozen=True)
class Strategy:
    """An arranger and a player, ready for one set of rules."""

    name: str
    arranger: Role
    player: Role

    @property
    def is_compiled(self) -> bool:
        return self.arranger.record is not None and self.player.record is not None

    @property
    def is_slow(self) -> bool:
        return self.arranger.is_slow or self.player.is_slow

    @property
    def is_quick_trained(self) -> bool:
        return self.arranger.is_quick_trained or self.player.is_quick_trained

    @property
    def fingerprints(self) -> dict[str, str]:
        roles = (self.arranger, self.player)
        return {role.name: role.fingerprint for role in roles if role.fingerprint}
