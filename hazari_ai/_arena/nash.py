"""Nash averaging: a ranking that weak or repeated entrants cannot move.

After Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating Evaluation", NeurIPS 2018. Two people
each pick an entrant, and the payoff is the difference in their duel. An entrant's weight is its
chance in that game's equilibrium of most entropy, and its Nash average is its payoff against it.
"""

import math
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import entr, stdtrit

from hazari_ai._base.statistics import Estimate
from hazari_ai._engine.jit import Array

DRAWS = 1000
_DIGITS = 9  # Later digits are the solver's rounding, and must not break a tie.
_TINY = 10.0**-_DIGITS


@dataclass(frozen=True)
class Duels:
    """How far each entrant is ahead of each other one, and the standard errors of that."""

    labels: Sequence[str]
    ahead: Array  # [entrant, entrant], antisymmetric
    stderr: Array  # [entrant, entrant], and 0 between two that play exactly alike
    blocks: int
    limit: float = math.inf  # no true difference is larger


def nash_averaging(duels: Duels, seed: int) -> list[dict[str, Estimate]]:
    """Each entrant's rank, Nash average and weight, with intervals from a parametric bootstrap.

    Exact copies count as one, and share its weight. Otherwise the bootstrap would set them apart.
    """
    kept, original, copies = np.unique(_originals(duels), return_inverse=True, return_counts=True)
    games = _games(duels, kept, seed)
    weights = _equilibria(games)
    averages = np.einsum("gab,gb->ga", games, weights).round(_DIGITS) + 0.0
    figures = {
        "nash_rank": _dense_ranks(averages),
        "nash_average": averages.clip(-duels.limit, 0),
        "nash_weight": (weights / copies).round(_DIGITS) + 0.0,
    }
    return [{name: _estimate(each[:, at]) for name, each in figures.items()} for at in original]


def maxent_nash(game: Array) -> Array:
    """The equilibrium of most entropy in a symmetric zero-sum game."""
    if (beats_all := (game > 0).sum(axis=1) == len(game) - 1).any():
        return np.asarray(beats_all, float)
    game = game / (np.abs(game).max() or 1)
    inside = _widest_equilibrium(game)
    support = inside > -game @ inside
    weights = np.zeros(len(game))
    weights[support] = _most_entropy(game[:, support], support, inside[support])
    return weights


def _widest_equilibrium(game: Array) -> Array:
    """An equilibrium in which each entrant either has weight or loses. One always exists."""
    from scipy.optimize import linprog

    # The last variable, which is maximised, is the least of any entrant's weight plus its loss.
    count, ones = len(game), np.ones((len(game), 1))
    limits = np.block([[game, 0 * ones], [game - np.eye(count), ones]])
    total = np.append(ones, 0)
    found = linprog(total - 1, limits, np.zeros(2 * count), total[None], [1])
    return np.asarray(found.x)[:count]


def _most_entropy(payoffs: Array, support: Array, start: Array) -> Array:
    """The most even weights with which the support still draws, and nobody else wins."""
    from scipy.linalg import null_space
    from scipy.optimize import LinearConstraint, minimize

    free = null_space(np.vstack([payoffs[support], np.ones(len(start))]), _TINY)
    if not free.size:
        return start

    def loss(step: Array) -> tuple[float, Array]:
        weights = np.maximum(start + free @ step, _TINY)
        return -entr(weights).sum(), free.T @ np.log(weights)

    limits = np.vstack([payoffs[~support], -np.eye(len(start))])
    within = LinearConstraint(limits @ free, ub=-limits @ start)
    origin = np.zeros(free.shape[1])
    found = minimize(loss, origin, jac=True, method="SLSQP", constraints=within, tol=1e-15)
    return np.asarray(start + free @ found.x)


def _equilibria(games: Array) -> Array:
    """[game, entrant]. Most draws share a few supports, so each is tried on all that are left."""
    weights, left = np.zeros(games.shape[:2]), np.arange(len(games))
    while len(left):
        first, left = left[0], left[1:]
        weights[first] = maxent_nash(games[first])
        with suppress(np.linalg.LinAlgError):  # A game may have many equilibria on this support.
            weights[left], is_solved = _on_support(games[left], weights[first] > 0)
            left = left[~is_solved]
    return weights


def _on_support(games: Array, support: Array) -> tuple[Array, Array]:
    """The weights at which all of a support draw, and whether they are a game's one equilibrium."""
    inner = games[:, support][:, :, support]
    weights = np.zeros(games.shape[:2])
    # Adding 1 to every payoff makes the weights sum to 1, where they can.
    weights[:, support] = np.linalg.solve(inner + 1, np.ones((*inner.shape[:2], 1)))[..., 0]
    payoffs = np.einsum("gab,gb->ga", games, weights)
    holds = np.where(support, (weights > _TINY) & (np.abs(payoffs) < _TINY), payoffs < -_TINY)
    return weights, holds.all(axis=1)


def _originals(duels: Duels) -> list[int]:
    """For each entrant, the first that has exactly its results."""
    alike = (duels.ahead[:, None] == duels.ahead).all(axis=2) & ~(duels.stderr > 0)
    return list(alike.argmax(axis=1))


def _games(duels: Duels, kept: Array, seed: int) -> Array:
    """[game, entrant, entrant]: the game as measured, and then the bootstrap's draws of it.

    A pair's errors are the quantiles of Student's t, in an order that rests on the seed and on the
    two names alone. So another entrant leaves them as they were.
    """
    measured = duels.ahead[np.ix_(kept, kept)][None]
    if duels.blocks == 1:
        return np.asarray(measured)
    quantiles = stdtrit(duels.blocks - 1, (np.arange(DRAWS) + 0.5) / DRAWS)
    names = [zlib.crc32(duels.labels[at].encode(errors="backslashreplace")) for at in kept]
    errors = np.zeros((1 + DRAWS, len(kept), len(kept)))
    for one, other in combinations(np.argsort(names, kind="stable"), 2):
        rng = np.random.default_rng([seed, names[one], names[other]])
        errors[1:, one, other] = rng.permutation(quantiles) * duels.stderr[kept[one], kept[other]]
    return np.asarray(measured + errors - errors.transpose(0, 2, 1))


def _dense_ranks(averages: Array) -> Array:
    """Equals share a rank, and the next follows with no gap, so that a copy moves nobody down."""
    return np.array([np.unique(-each, return_inverse=True)[1] + 1 for each in averages])


def _estimate(figures: Array) -> Estimate:
    """From the measured figure and then its draws. The interval always holds the figure."""
    value, draws = figures[0].item(), np.sort(figures[1:])
    if not len(draws):
        return Estimate(value, math.nan, math.nan, math.nan)
    tail = len(draws) // 40 - 1
    low, high = draws[tail].item(), draws[-1 - tail].item()
    return Estimate(value, min(low, value), max(high, value), float(draws.std()))
