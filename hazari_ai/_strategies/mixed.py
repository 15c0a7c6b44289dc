"""Strategies made of others: a mixture of styles, and a style that sometimes errs."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from hazari_ai._engine.dealing import subkeys
from hazari_ai._engine.jit import Array, Record, copy_record
from hazari_ai._game.cards import Group
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Role, Speed, Strategy
from hazari_ai._strategies.baselines import CompiledArranger


@dataclass(frozen=True)
class _Varying(Role):
    """Describes all the arrangers, or players, of a mixture. It never takes a seat itself."""

    name: str
    roles: tuple[Role, ...]
    fingerprint: str = ""

    @property
    def speed(self) -> Speed:
        return min(role.speed for role in self.roles)

    @property
    def is_quick_trained(self) -> bool:  # type: ignore[override]
        return any(role.is_quick_trained for role in self.roles)


@dataclass(frozen=True)
class Mixture(Strategy):
    """Styles with their chances, the likeliest first.

    A draw depends only on the key and on what is mixed. So seats with the same mixture share it,
    as people who play together share habits, and seats with different ones draw independently.
    """

    _styles: tuple[Strategy, ...]
    _chances: tuple[float, ...]

    @property
    def styles(self) -> tuple[Strategy, ...]:
        return self._styles

    @property
    def chances(self) -> tuple[float, ...]:
        return self._chances

    def draw(self, keys: Array) -> Array:
        parts = zip(self._styles, self._chances, strict=True)
        purpose = "mix" + "".join(f" {style.name} {chance:.6f}" for style, chance in parts)
        bits = subkeys(keys, purpose).view(np.uint64)
        return np.searchsorted(self._bounds, (bits >> np.uint64(11)) / 2**53, side="right")

    def drawn(self, key: int) -> Strategy:
        return self._styles[int(self.draw(np.array([key], np.int64))[0])]

    def split(self, keys: Array) -> Iterator[tuple[Strategy, Any]]:
        drawn = self.draw(keys)
        return ((self._styles[at], np.flatnonzero(drawn == at)) for at in np.unique(drawn))

    @property
    def fingerprints(self) -> dict[str, str]:
        return {self.name: self.arranger.fingerprint}

    def with_player(self, player: Role, name: str) -> Strategy:
        styles = (each.with_player(player, each.name) for each in self._styles)
        return mixture(name, zip(styles, self._chances, strict=True))

    @cached_property
    def _bounds(self) -> Array:
        return np.cumsum(self._chances)[:-1]


def mixture(name: str, weighted: Iterable[tuple[Strategy, float]]) -> Strategy:
    """Strategies by weight, of which at least one is positive. Any may be a mixture itself."""
    flat = [
        (style, weight * chance)
        for strategy, weight in weighted
        for style, chance in zip(strategy.styles, strategy.chances, strict=True)
        if weight > 0
    ]
    flat.sort(key=lambda each: (-each[1], each[0].name))
    styles, total = tuple(style for style, _ in flat), sum(weight for _, weight in flat)
    chances = tuple(weight / total for _, weight in flat)
    roles = [(each.name, each.arranger.fingerprint, each.player.fingerprint) for each in styles]
    recipe = repr([roles, [round(chance, 9) for chance in chances]])
    fingerprint = hashlib.sha256(recipe.encode()).hexdigest()[:16]
    arranger = _Varying(name, tuple(each.arranger for each in styles), fingerprint)
    players = tuple(each.player for each in styles)
    # If all the styles share a player, advice may be able to use the quick scorer for it.
    is_shared = all(each.speed is Speed.COMPILED and each == players[0] for each in players)
    player = players[0] if is_shared else _Varying(name, players, fingerprint)
    return Mixture(name, arranger, player, styles, chances)


@dataclass(frozen=True)
class _Noisy(Role):
    """A compiled role that errs on a share of its choices."""

    role: Any
    noise: float

    @property
    def name(self) -> str:  # type: ignore[override]
        return str(self.role.name)

    @property
    def fingerprint(self) -> str:  # type: ignore[override]
        return f"{self.role.fingerprint}~{self.noise:g}"

    @property
    def is_quick_trained(self) -> bool:  # type: ignore[override]
        return bool(self.role.is_quick_trained)

    @property
    def record(self) -> Record:
        return _noisy_record(self)


class _NoisyArranger(_Noisy, CompiledArranger):
    """Its error is to swap two cards between groups, keeping the partition valid."""


class _NoisyPlayer(_Noisy):
    """Its error is to lay any legal group."""

    def play(self, view: View, rng: np.random.Generator) -> Group:
        if rng.random() < self.noise:
            return view.legal[rng.integers(len(view.legal))]
        group: Group = self.role.play(view, rng)
        return group


def with_noise(role: Role, noise: float) -> Role:
    if not noise:
        return role
    return (_NoisyArranger if isinstance(role, CompiledArranger) else _NoisyPlayer)(role, noise)


def without_noise(role: Role) -> Role:
    steady: Role = role.role if isinstance(role, _Noisy) else role
    return steady


@lru_cache(maxsize=64)
def _noisy_record(noisy: _Noisy) -> Record:
    record = copy_record(noisy.role.record)
    record["noise"] = noisy.noise
    return record
