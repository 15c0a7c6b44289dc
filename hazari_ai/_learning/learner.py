"""What is being learnt, and how one step's gradients change it.

This is generalised weakened fictitious play (Leslie and Collins, 2006) with function
approximation. The strategy always picks what its values say is best, and the values track the
average payoff against its own past selves, with a memory that lengthens as training goes on.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.optimize import isotonic_regression

from hazari_ai._engine import packing
from hazari_ai._engine.arranging import records
from hazari_ai._engine.gradients import (
    BIG_MIDDLE,
    SLOT_TERMS,
    SMALL_MIDDLE,
    TERMS,
    UNIT_KNOTS,
    VALUE_KNOTS,
)
from hazari_ai._engine.jit import Array, Record
from hazari_ai._engine.network import LANES
from hazari_ai._engine.packing import (
    BIG_SLOT,
    BIG_STRENGTHS,
    SLOTS,
    SMALL_STRENGTHS,
    STRENGTH_SHIFT,
)
from hazari_ai._engine.playing import players
from hazari_ai._engine.tables import percentiles, tables_for
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.learnt import ARRAYS, MAX_VALUE, Model

_NETWORKS = ("arranger", "player")
_MEMORY = 6  # the values' memory is the last 1/6 of the steps so far, roughly
_QUANTILE_MIX = (0.35, 0.5, 0.15)  # weights of the groups laid, those that won, and all strengths
_SMOOTHING = 30.0  # the penalty on a value's curvature, worth this many observations
_MOMENTUM, _SQUARE_DECAY = 0.8, 0.99  # Adam's two betas
_WEIGHT_DECAY = 0.003


@dataclass
class Learner:
    rules: Rules
    arrays: dict[str, Array]  # the model's in full precision, and the sums that train them
    step: int = 0

    @classmethod
    def from_nothing(cls, rules: Rules, seed: int) -> Learner:
        """An untrained learner, which values a group by how seldom a random group beats it."""
        small, big = percentiles(rules)
        rng = np.random.default_rng(seed)
        arrays = {
            "small_standing": (0.99 * small**6).astype(np.float32),
            "big_standing": (0.99 * big**6).astype(np.float32),
            "small_value": _in_value_units(np.tile(80 * small**20, (BIG_SLOT, 1))),
            "big_value": _in_value_units(110 * big**20),
            "big_unit_value": np.zeros(BIG_STRENGTHS, np.int32),
            "arranger_weights": _first_arranger_weights(rng),
            "player_weights": _first_player_weights(rng) * (rules.order == "free"),
        }
        return cls(rules, arrays | _empty_sums(arrays))

    @classmethod
    def from_model(cls, model: Model) -> Learner:
        arrays = dict(model.arrays)
        for name in _NETWORKS:
            arrays[f"{name}_weights"] = arrays[f"{name}_weights"].astype(np.float32)
        return cls(model.rules, arrays | _empty_sums(arrays))

    def model(self, seed: int) -> Model:
        arrays = {name: self.arrays[name].astype(dtype) for name, (dtype, _) in ARRAYS.items()}
        return Model(self.rules, self.step, seed, arrays)

    def update(self, sums: Sequence[Record], rate: float, move_quantiles: bool) -> None:
        """Take one step from each chunk's GRADIENT_SUMS. `rate` is the networks' learning rate."""
        self.step += 1
        arrays, kept = self.arrays, self.step / (self.step + _MEMORY)
        for name in ("normal", "counts"):
            arrays[name] = kept * arrays[name] + sum(each[name] for each in sums)
        for name in _NETWORKS if self.rules.order == "free" else _NETWORKS[:1]:
            self._adam_step(name, reduce(np.add, (each[name] for each in sums)), rate)
        if move_quantiles:
            self._set_quantiles()
        self._set_values()

    def _adam_step(self, network: str, gradient: Array, rate: float) -> None:
        """Adam (Kingma and Ba, 2015), with weight decay so that rows seldom used stay small."""
        weights, mean, square = (
            self.arrays[f"{network}_{part}"] for part in ("weights", "mean", "square")
        )
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _SQUARE_DECAY) * (gradient * gradient - square)
        # The floor keeps a row that one odd deal touched from taking a full step.
        scale = np.sqrt(square / (1 - _SQUARE_DECAY**self.step)) + 30
        weights -= rate * (mean / (1 - _MOMENTUM**self.step) / scale + _WEIGHT_DECAY * weights)
        # Left to decay, these would become denormal numbers, on which processors crawl.
        for array in (mean, square):
            array[np.abs(array) < 1e-12] = 0

    def _set_quantiles(self) -> None:
        tables = tables_for(self.rules)
        strongest = (SMALL_STRENGTHS - 1, int(tables["big_group"].max()) >> STRENGTH_SHIFT)
        for size, name in enumerate(("small_standing", "big_standing")):
            strengths = np.arange(len(self.arrays[name]))
            counts = np.array(
                [*self.arrays["counts"][:, size, strengths], strengths <= strongest[size]]
            )
            counts[:, 0] = 0
            density = _QUANTILE_MIX @ (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
            # Quantiles stop short of 1, so that each lies before the last knot.
            self.arrays[name] = (0.999 * (density.cumsum() - density / 2)).astype(np.float32)

    def _set_values(self) -> None:
        """Solve the least-squares fit, and tabulate the groups' values from it."""
        normal, arrays = self.arrays["normal"], self.arrays
        fit = _solve(normal[:, :TERMS] + _PRIOR, normal[:, TERMS]).reshape(SLOTS, SLOT_TERMS)
        evidence = (normal.diagonal() + 1).reshape(SLOTS, SLOT_TERMS)
        units = (tables_for(self.rules)["small_group"] & packing.UNITS_MASK) - SMALL_MIDDLE
        small = [_curves(fit[at], evidence[at], arrays["small_standing"]) for at in range(BIG_SLOT)]
        arrays["small_value"] = _in_value_units(np.array([own + per * units for own, per in small]))
        own, per_unit = _curves(fit[BIG_SLOT], evidence[BIG_SLOT], arrays["big_standing"])
        arrays["big_value"] = _in_value_units(own - per_unit * BIG_MIDDLE)
        arrays["big_unit_value"] = _in_value_units(per_unit)


def _solve(matrix: Array, right: Array) -> Array:
    """Cholesky's method. LAPACK's last bits depend on its thread count, and would change a run."""
    size = len(right)
    lower, solution = np.vstack([matrix, right]), np.zeros(size)
    for column in range(size):
        lower[column:, column] -= (lower[column:, :column] * lower[column, :column]).sum(axis=1)
        lower[column:, column] /= np.sqrt(lower[column, column])
    for row in reversed(range(size)):
        known = (lower[row + 1 : size, row] * solution[row + 1 :]).sum()
        solution[row] = (lower[size, row] - known) / lower[row, row]
    return solution


def _curves(terms: Array, evidence: Array, quantiles: Array) -> tuple[Array, Array]:
    """By strength: a group's value, and what each unit of card points adds to it.

    The value is made to rise with strength. Bumps of noise would loosen the search's bounds.
    """
    own, per_unit = np.split(terms, [VALUE_KNOTS + 1])
    own = isotonic_regression(own, weights=evidence[: len(own)]).x
    return (
        np.interp(quantiles * VALUE_KNOTS, np.arange(VALUE_KNOTS + 1), own),
        np.interp(quantiles * UNIT_KNOTS, np.arange(UNIT_KNOTS + 1), per_unit),
    )


def _in_value_units(points: Array) -> Array:
    values: Array = np.clip(np.rint(points * records.POINT), -MAX_VALUE, MAX_VALUE).astype(np.int32)
    return values


def _empty_sums(arrays: dict[str, Array]) -> dict[str, Array]:
    sums = {"normal": np.zeros((TERMS, TERMS + 1)), "counts": np.zeros((2, 2, BIG_STRENGTHS))}
    return sums | {
        f"{name}_{part}": np.zeros_like(arrays[f"{name}_weights"])
        for name in _NETWORKS
        for part in ("mean", "square")
    }


def _ramps(rng: np.random.Generator, inputs: int, knots: int) -> Array:
    """Rows that make each input's effect a straight line, so that the network starts smooth."""
    line = np.linspace(-0.5, 0.5, knots + 1)[:, None]
    return (rng.normal(0, 3, (inputs, 1, LANES)) * line).reshape(-1, LANES)


def _first_arranger_weights(rng: np.random.Generator) -> Array:
    weights = np.zeros((records.ARRANGER_ROWS, LANES), np.float32)
    weights[records.PLACE_ROW : records.RANK_ROWS] = rng.normal(0, 0.5, LANES)
    weights[records.QUANTILE_ROWS : records.UNIT_ROWS] = _ramps(rng, SLOTS, records.KNOTS)
    weights[records.OUTPUT_ROW] = rng.normal(0, 0.1, LANES)
    return weights


def _first_player_weights(rng: np.random.Generator) -> Array:
    weights = np.zeros((players.SITUATIONS, players.SITUATION_ROWS, LANES), np.float32)
    for rows in weights:
        ramps = _ramps(rng, players.FINE_INPUTS, players.FINE)
        rows[players.FINE_ROWS : players.COARSE_ROWS] = ramps
        rows[players.ABLE_ROWS : players.FLAG_ROWS] = rng.normal(0, 0.5, LANES)
        rows[players.MOVE_ROWS :] = rng.normal(0, 0.1, rows[players.MOVE_ROWS :].shape)
    return weights.reshape(-1, LANES)


def _prior() -> Array:
    """Values should bend little, and the card points of a hopeless group are worth nothing.

    The tiny ridge pins down the values' offset, which no difference shows.
    """
    bends = np.zeros((VALUE_KNOTS + UNIT_KNOTS, SLOT_TERMS))
    bends[: VALUE_KNOTS - 1, : VALUE_KNOTS + 1] = np.diff(np.eye(VALUE_KNOTS + 1), 2, axis=0)
    bends[VALUE_KNOTS:, VALUE_KNOTS + 1 :] = np.diff(np.eye(UNIT_KNOTS + 1), axis=0)
    bends[VALUE_KNOTS - 1, VALUE_KNOTS + 1] = 1e4
    squares = (bends[:, :, None] * bends[:, None, :]).sum(axis=0)
    prior: Array = np.kron(np.eye(SLOTS), _SMOOTHING * squares) + 0.01 * np.eye(TERMS)
    return prior


_PRIOR = _prior()
