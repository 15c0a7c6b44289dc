"""The `equilibrium` strategy: what self-play learnt, its file, and its arranger and player."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Self, TypedDict

import numpy as np

from hazari_ai._base.errors import FileError, StrategyError
from hazari_ai._base.stored import load_arrays, save_arrays
from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import set_values
from hazari_ai._engine.arranging.catalogue import catalogues_for
from hazari_ai._engine.arranging.records import ARRANGER_ROWS
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.network import LANES, fixed_quantiles, fixed_weights
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SMALL_STRENGTHS
from hazari_ai._engine.playing import players
from hazari_ai._engine.playing.players import PLAYER_ROWS
from hazari_ai._engine.playing.stepping import compiled_move
from hazari_ai._engine.tables import percentiles
from hazari_ai._game.cards import Group
from hazari_ai._game.rules import FREE_ORDER, TRADITIONAL, Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.baselines import Compiled, CompiledArranger, CompiledPlayer, with_noise

FORMAT, VERSION = "hazari-model", 1
MAX_VALUE = 2**20  # in 256ths of a point; the search's sums must not overflow

SHIPPED = Path(__file__).parents[1] / "models"
# The presets, and the variants that clearly gain from a model of their own.
_SHIPPED_RULES = (
    "free-order",
    "free-order,partnership",
    "free-order,ten-card",
    "traditional",
    "traditional,troy-bonus",
    "traditional,ten-card",
)
_BONUSES = ("bonus_ace_troy", "bonus_face_troy", "bonus_top_colour_run")
_AMOUNTS = (*_BONUSES, "bust_penalty")
_LARGE_BONUS = 200
_NOT_LEARNT = ("target", "tie_break", "dealer_moves", "all_indi")  # It never declares All-Indi.
# In points, how far behind the best a partition may be for the network to judge it, and the least
# that a weaker meld must gain in the later groups to count as an alternative.
_MARGIN = {"free": 5, "descending": 3}
_SLACK = {"free": 1.5, "descending": 0.75}

ARRAYS = {
    # How each strength of group ranks, from 0 to 1. These are the networks' inputs.
    "small_standing": (np.float32, (SMALL_STRENGTHS,)),
    "big_standing": (np.float32, (BIG_STRENGTHS,)),
    # The arranger's values of groups, in 256ths of a point.
    "small_value": (np.int32, (BIG_SLOT, SMALL_STRENGTHS)),
    "big_value": (np.int32, (BIG_STRENGTHS,)),
    "big_unit_value": (np.int32, (BIG_STRENGTHS,)),
    # The two networks.
    "arranger_weights": (np.float16, (ARRANGER_ROWS, LANES)),
    "player_weights": (np.float16, (PLAYER_ROWS, LANES)),
}


class _Header(TypedDict):
    rules: dict[str, Any]
    steps: int
    seed: int
    quick: bool


@dataclass(frozen=True, eq=False)
class Model:
    rules: Rules
    steps: int
    seed: int
    arrays: Mapping[str, Array] = field(repr=False)
    is_quick: bool = False

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name in ARRAYS:
            digest.update(self.arrays[name].tobytes())
        return digest.hexdigest()[:16]

    # Equal by content, so that a worker builds the kernels' records once and not for each chunk.
    def __hash__(self) -> int:
        return hash((self.fingerprint, self.rules))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (self.fingerprint, self.rules) == (other.fingerprint, other.rules)

    def save(self, path: Path) -> None:
        header = {"rules": self.rules.to_dict(), "steps": self.steps, "seed": self.seed}
        save_arrays(path, FORMAT, VERSION, header | {"quick": self.is_quick}, self.arrays)

    @classmethod
    def load(cls, path: Path) -> Model:
        header, arrays = load_arrays(path, FORMAT, VERSION, _Header)
        try:
            rules = Rules.from_dict(header["rules"])
            model = cls(rules, header["steps"], header["seed"], arrays, header["quick"])
            model.check()
        except (KeyError, ValueError) as error:
            raise FileError(f"{path} is a damaged {FORMAT} file: {error}") from error
        return model

    def check(self) -> None:
        """Raise ValueError unless kernels, which check no bounds, can safely read the arrays."""
        for name, (dtype, shape) in ARRAYS.items():
            array = self.arrays[name]
            if array.dtype != dtype or array.shape != shape:
                raise ValueError(f"{name} has the wrong type or shape")
            low, high = (0, 1) if name.endswith("standing") else (-MAX_VALUE, MAX_VALUE)
            if not low <= float(array.min()) <= float(array.max()) <= high:
                raise ValueError(f"{name} is out of range")


@dataclass(frozen=True)
class _Learnt(Compiled):
    model: Model

    @classmethod
    def build(cls, name: str, rules: Rules, options: dict[str, Any]) -> Self:
        return cls(name, options["model"])

    @property
    def digest(self) -> str:
        return self.model.fingerprint

    @property
    def is_quick_trained(self) -> bool:  # type: ignore[override]
        return self.model.is_quick


class LearntArranger(_Learnt, CompiledArranger):
    def make_record(self) -> Record:
        return arranger_record(self.model.arrays, self.model.rules)


class LearntPlayer(_Learnt, CompiledPlayer):
    def make_record(self) -> Record:
        return player_record(self.model.arrays)

    def choose(self, view: View, rng: np.random.Generator) -> Group:
        steady = with_noise(self, 0) if self.noise else self
        return compiled_move(steady.record, view)


def arranger_record(arrays: Mapping[str, Array], rules: Rules) -> Record:
    arranger = new_record(records.ARRANGER)
    arranger["kind"] = records.LEARNT
    arranger["weights"] = fixed_weights(arrays["arranger_weights"])
    arranger["margin"] = _MARGIN[rules.order] * records.POINT
    arranger["slack"] = _SLACK[rules.order] * records.POINT
    arranger["catalogues"] = catalogues_for(rules)
    arranger["big_unit_value"] = arrays["big_unit_value"]
    set_values(arranger, arrays["small_value"], arrays["big_value"])
    _set_quantiles(arranger, arrays)
    return arranger


def player_record(arrays: Mapping[str, Array]) -> Record:
    player = new_record(players.PLAYER)
    player["kind"], player["weights"] = players.LEARNT, fixed_weights(arrays["player_weights"])
    _set_quantiles(player, arrays)
    return player


def _set_quantiles(record: Record, arrays: Mapping[str, Array]) -> None:
    record["quantiles"]["small"] = fixed_quantiles(arrays["small_standing"])
    record["quantiles"]["big"] = fixed_quantiles(arrays["big_standing"])


def learnt_strategy(model: Model, name: str = "equilibrium") -> Strategy:
    return Strategy(name, LearntArranger(name, model), LearntPlayer(name, model))


@lru_cache(maxsize=256)  # Checking the new rules would be a third of the time of a bot's move.
def as_learnt(rules: Rules) -> Rules:
    """The rules with their preset's value for each setting that cannot change what is learnt."""
    usual = FREE_ORDER if rules.order == "free" else TRADITIONAL
    ignored = _NOT_LEARNT + ("big_pair",) * (rules.big_group != "extended")
    return replace(rules, **{name: getattr(usual, name) for name in ignored})


@cache
def shipped_files() -> Mapping[Rules, Path]:
    return {Rules.parse(name): SHIPPED / f"{name.replace(',', '-')}.npz" for name in _SHIPPED_RULES}


@lru_cache(maxsize=256)
def nearest_shipped_model(rules: Rules) -> Model:
    files = shipped_files()
    return _shipped(files[min(files, key=lambda shipped: _differences(shipped, rules))])


@lru_cache(maxsize=32)
def carried_over(model: Model, rules: Rules) -> Model:
    """A model for other rules, which may number the strengths in another way."""
    if as_learnt(rules) == as_learnt(model.rules):
        return model
    arrays = dict(model.arrays)
    for size, like in zip(("small", "big"), like_strengths(model.rules, rules), strict=True):
        arrays |= {name: arrays[name][..., like] for name in ARRAYS if name.startswith(size)}
    return replace(model, rules=rules, arrays=arrays)


def like_strengths(known: Rules, wanted: Rules) -> list[Array]:
    """For each small and each big strength, the known one that beats as many random groups."""
    sizes = zip(percentiles(known), percentiles(wanted), strict=True)
    return [np.searchsorted(old, new).clip(max=old.argmax()) for old, new in sizes]


def gains_from_training(rules: Rules) -> bool:
    """Whether a quick training beats the nearest model, as `variant_training.py` measures it."""
    near = nearest_shipped_model(rules).rules
    return (
        (rules.big_group == "extended") != (near.big_group == "extended")
        or rules.big_weakest != near.big_weakest
        or (rules.order == "free" and rules.partnership != near.partnership)
        or max(abs(getattr(rules, name) - getattr(near, name)) for name in _BONUSES) > _LARGE_BONUS
    )


def _differences(one: Rules, other: Rules) -> tuple[int, ...]:
    """How two sets of rules differ, starting with what changes a strategy most."""
    return (
        one.order != other.order,
        one.cards != other.cards,
        one.partnership != other.partnership,
        sum(abs(getattr(one, name) - getattr(other, name)) for name in _AMOUNTS),
    )


@cache
def _shipped(path: Path) -> Model:
    return Model.load(path)


def check_fits(model: Model, name: str, rules: Rules) -> Model:
    if as_learnt(model.rules) != as_learnt(rules):
        raise StrategyError(f"{name} was trained for other rules: {model.rules.name}")
    return model
