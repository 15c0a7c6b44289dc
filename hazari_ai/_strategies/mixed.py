"""A strategy that draws one of several styles by weight."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hazari_ai._engine.dealing import subkeys
from hazari_ai._engine.jit import Array
from hazari_ai._strategies.base import Role, Speed, Strategy


@dataclass(frozen=True)
class _Varying(Role):
    """What a mixture has in place of an arranger or a player. It never takes a seat itself."""

    name: str
    fingerprint: str = ""
    is_quick_trained: bool = False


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
        fractions = (bits >> np.uint64(11)) / 2**53
        return np.searchsorted(np.cumsum(self._chances)[:-1], fractions, side="right")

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


def mixture(name: str, weighted: Iterable[tuple[Strategy, float]]) -> Strategy:
    """Strategies by weight, of which at least one is positive. Any may be a mixture itself."""
    flat = [
        (style, weight * chance)
        for strategy, weight in weighted
        for style, chance in zip(strategy.styles, strategy.chances, strict=True)
        if weight > 0
    ]
    # Weights are rounded, so that the last bit of a sum cannot change the order of the draws.
    flat.sort(key=lambda each: (-float(f"{each[1]:.10g}"), each[0].name))
    styles, total = tuple(style for style, _ in flat), sum(weight for _, weight in flat)
    chances = tuple(weight / total for _, weight in flat)
    roles = [(each.name, each.arranger.fingerprint, each.player.fingerprint) for each in styles]
    recipe = repr([roles, [round(chance, 9) for chance in chances]])
    fingerprint = hashlib.sha256(recipe.encode()).hexdigest()[:16]
    varying = _Varying(name, fingerprint, any(each.is_quick_trained for each in styles))
    # If all the styles share a player, advice may be able to use the quick scorer for it.
    player = styles[0].player
    is_shared = player.speed is Speed.COMPILED and all(each.player == player for each in styles)
    return Mixture(name, varying, player if is_shared else varying, styles, chances)
