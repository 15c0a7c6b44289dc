"""From the choices that were seen to the styles that may have made them, by Bayes's rule.

The hypotheses are each quick built-in arranger and player, at each level of noise, and fitted ones.
A fitted arranger is a softmax over a hand's graded partitions, whose values start near those of one
of the pool's styles and move as far as the evidence takes them. A fitted player is a softmax over
the legal moves. Each fit is the mode of its posterior, and its evidence is by Laplace's method
(MacKay, Information Theory, Inference, and Learning Algorithms, chapters 27 and 28).

A partition is seen as the grades of its four groups, so that where the junk went counts for little.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.dealing import deal_hands, deal_keys
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, STRENGTH_SHIFT
from hazari_ai._engine.playing.players import POLICY_SHAPE
from hazari_ai._engine.softmax import softmax_moments
from hazari_ai._engine.tables import pack_big, pack_small, tables_for
from hazari_ai._formats.profiles import GRADES, PREFERENCES, Style
from hazari_ai._game.cards import BIG, SEATS, SMALL, Group, Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import strength
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, choices_in
from hazari_ai._strategies.baselines import RandomArranger
from hazari_ai._strategies.fitted import (
    FIRST_GRADE,
    KIND_OF_GRADE,
    Prior,
    gradings,
    move_features,
    move_index,
    policy_of,
    turn_index,
)

_GRADE_BITS = 5
NEAR = 64  # room for a partition and for all that are one swap of two cards away

# These prior chances are our guesses, and a few deals outweigh them.
_NOISES = np.array([0, 0.05, 0.1, 0.2, 0.35, 0.5])
_NOISE_CHANCES = np.array([0.6, 0.1, 0.12, 0.1, 0.05, 0.03])
_UNLIKE_OURS = 0.3  # the chance that a role is like none that is built in
_OUTSIDE_POOL = 0.01  # the chance of each built-in arranger that the pool leaves out
_USUAL_PLAYER = 0.7  # the chance that a built-in arranger goes with its usual player
_ONE_STYLE = 0.6  # the chance that all at a table share a style
_PREFERENCE_SPREAD = 3.0
_FIRST_PREFERENCES = {"lead_strongest": 1, "take_last": 2, "take_cheaply": 1, "discard_weakest": 2}

_GROSS_ERROR = 1e-4  # the chance that an error is more than one swap
_ANCHOR_HANDS = 64
_ENOUGH_TO_TRUST = 9  # partitions; if a built-in arranger made them all, no fit can beat it
_ENOUGH_TO_FORGET = 150  # partitions, after which it no longer matters where a fit starts
_SETTLED = -5.0  # a log evidence so high that separate styles could not explain the table better
_MOST_STEPS, _CONVERGED = 30, 0.02
_LEAST_CHANCE, _MOST_STYLES = 0.02, 10  # less likely styles are dropped, to keep advice quick

_BLAS = ThreadpoolController()

_Key = TypeVar("_Key")
# The log likelihood of some parameters, its gradient, and the information (minus the Hessian).
_Likelihood = Callable[[Array], tuple[float, Array, Array]]


@dataclass(frozen=True)
class SeenPartition:
    """Rows are graded partitions, as indices `slot * GRADES + grade`."""

    rows: Array  # all that the hand allows
    near: Array  # NEAR rows: the one chosen, and then those that one swap would turn into it
    swap_chances: Array  # for each of those, the chance that a random swap does
    # For each of the prior's arrangers: the chance of this choice without an error, and with one.
    likelihoods: Array


@dataclass(frozen=True)
class SeenMove:
    index: tuple[int, ...]  # into a tabular policy
    # For each of the prior's players: the chance of this move without an error, and with one.
    likelihoods: Array


@dataclass(frozen=True)
class Seen:
    """Some choices of one player or of several. They add up."""

    partitions: list[SeenPartition] = field(default_factory=list)
    moves: list[SeenMove] = field(default_factory=list)

    def __add__(self, other: Seen) -> Seen:
        return Seen(self.partitions + other.partitions, self.moves + other.moves)


def see_deal(deal: DealResult, seat: int, prior: Prior) -> Seen:
    """One seat's choices. A declarer of All-Indi had no reason to choose well, so shows nothing."""
    if seat in deal.declared:
        return Seen()
    partition = see_partition(deal.partitions[seat], (seat - deal.leader) % SEATS, prior)
    return Seen([partition], [_see_move(*each, prior) for each in choices_in(deal, seat)])


def see_partition(partition: Partition, place: int, prior: Prior) -> SeenPartition:
    """`place` is the player's in the first trick, from 0."""
    rules, hand = prior.rules, partition.hand
    codes, counts = _graded_candidates(hand, rules)
    chosen, *swapped = _coded(rules, _with_each_swap(partition))
    others, ways = np.unique([each for each in swapped if each != chosen], return_counts=True)
    is_valid = np.isin(others, codes)
    near, swap_chances = np.full(NEAR, chosen), np.zeros(NEAR)
    near[1 : 1 + is_valid.sum()] = others[is_valid]
    swap_chances[1 : 1 + is_valid.sum()] = ways[is_valid] / len(swapped)
    swap_chances[0] = swapped.count(chosen) / len(swapped)
    likelihoods, asked = [], (np.array([hand]), np.array([place]), np.zeros(1))
    for style in prior.arrangers.values():
        if isinstance(style.arranger, RandomArranger):
            likelihoods.append([counts[codes == chosen].sum() / counts.sum()] * 2)
        else:
            (own,) = _coded(
                rules, arrange_hands(tables_for(rules), style.arranger.record, *asked)[1]
            )
            likelihoods.append([own == chosen, swap_chances[near == own].sum()])
    return SeenPartition(_rows(codes), _rows(near), swap_chances, np.array(likelihoods, float))


@lru_cache(maxsize=64)  # the fit's starting points all come from the same few hands
def _graded_candidates(hand: Hand, rules: Rules) -> tuple[Array, Array]:
    """The code of each graded partition that a hand allows, and how many candidates have it."""
    return np.unique(_coded(rules, find_candidates(hand, rules).groups), return_counts=True)


def move_kind(view: View, group: Group) -> tuple[bool, int]:
    """Groups of one size and strength count as one move."""
    return group.is_big, strength(group, view.rules)


def _see_move(view: View, group: Group, prior: Prior) -> SeenMove:
    alike = [each for each in view.legal if move_kind(view, each) == move_kind(view, group)]
    by_chance, likelihoods = len(alike) / len(view.legal), []
    for player in prior.players.values():
        chances = player.new().chances(view)
        likelihoods.append([sum(chances.get(each, 0) for each in alike), by_chance])
    return SeenMove((*turn_index(view), move_index(view, group)), np.array(likelihoods))


def _coded(rules: Rules, groups: Array) -> Array:
    """A number for the four grades of each row of packed groups."""
    codes = np.zeros(len(groups), np.int32)
    for slot, grading in enumerate(gradings(rules)):
        codes |= (grading.grade << slot * _GRADE_BITS).take(groups[:, slot] >> STRENGTH_SHIFT)
    return codes


def _rows(codes: Array) -> Array:
    slots = np.arange(SLOTS)
    grades = codes[:, None] >> slots * _GRADE_BITS & (1 << _GRADE_BITS) - 1
    rows: Array = (grades + slots * GRADES).astype(np.uint8)
    return rows


def _with_each_swap(partition: Partition) -> Array:
    """Packed groups [row, slot]: of the partition, and then after each swap between two groups."""
    tables, smalls = tables_for(partition.rules), partition.rules.small_groups
    cards = np.concatenate(partition.groups)[_swaps(smalls)]
    triples = np.sort(cards[:, :-BIG].reshape(-1, SMALL))
    groups = np.zeros((len(cards), SLOTS), np.int32)
    groups[:, :smalls] = -np.sort(-pack_small(tables, triples).reshape(-1, smalls))
    groups[:, BIG_SLOT] = pack_big(tables, np.sort(cards[:, -BIG:]))
    return groups


@cache
def _swaps(smalls: int) -> Array:
    """Orders of a partition's cards: as they are, and with each two of different groups swapped."""
    group_of = np.minimum(np.arange(SMALL * smalls + BIG) // SMALL, smalls)
    orders = [np.arange(len(group_of))]
    for one, other in combinations(orders[0], 2):
        if group_of[one] != group_of[other]:
            orders.append(orders[0].copy())
            orders[-1][[one, other]] = other, one
    return np.array(orders)


class Fit(NamedTuple):
    styles: list[Style]
    log_evidence: float


class _Hypothesis(NamedTuple):
    """An arranger or a player, as a `Style` has it."""

    role: Any
    noise: float
    log_evidence: float


def fit_players(
    by_player: Mapping[_Key, Seen], prior: Prior
) -> tuple[list[Style], dict[_Key, list[Style]], float]:
    """The styles of the whole table and of each player, and the chance that all share one.

    A player has the table's styles with that chance, and else those fitted to them alone.
    """
    table = fit(sum(by_player.values(), Seen()), prior)
    if table.log_evidence > _SETTLED:
        return table.styles, dict.fromkeys(by_player, table.styles), 1.0
    own = {name: fit(seen, prior) for name, seen in by_player.items()}
    apart = sum(each.log_evidence for each in own.values())
    log_priors = np.log([_ONE_STYLE, 1 - _ONE_STYLE])
    shared, _ = _normalised(log_priors + np.array([table.log_evidence, apart]))
    players = {
        name: _likeliest([*_scaled(table.styles, shared), *_scaled(each.styles, 1 - shared)])
        for name, each in own.items()
    }
    return table.styles, players, float(shared)


def fit(seen: Seen, prior: Prior) -> Fit:
    """The styles that may have made all these choices, each with its chance."""
    # On matrices this small, BLAS's threads only wait for each other, and change the last bits.
    with _BLAS.limit(limits=1, user_api="blas"):
        players, arrangers = _players(seen.moves, prior), list(_arrangers(seen.partitions, prior))
    weighed = []
    for arranger, chance in arrangers:
        for player, given in zip(players, _player_chances(arranger.role, prior), strict=False):
            style = Style(0, arranger.role, arranger.noise, player.role, player.noise)
            weighed.append(
                (style, np.log(chance * given) + arranger.log_evidence + player.log_evidence)
            )
    styles, logs = zip(*weighed, strict=True)
    chances = _normalised(np.array(logs))
    found = [replace(style, chance=chance) for style, chance in zip(styles, chances, strict=True)]
    return Fit(_likeliest(found), float(np.logaddexp.reduce(logs)))


def _normalised(logs: Array) -> Array:
    chances: Array = np.exp(logs - np.logaddexp.reduce(logs))
    return chances


def _scaled(styles: Sequence[Style], factor: float) -> list[Style]:
    return [replace(style, chance=style.chance * factor) for style in styles]


def _likeliest(styles: Sequence[Style]) -> list[Style]:
    """The few styles that hold most of the chance, with equal ones merged."""
    merged: dict[str, Style] = {}
    for style in styles:
        key = repr(replace(style, chance=0))
        earlier = merged[key].chance if key in merged else 0
        merged[key] = replace(style, chance=style.chance + earlier)
    ranked = sorted(merged.values(), key=lambda style: -style.chance)[:_MOST_STYLES]
    kept = [style for style in ranked if style.chance >= _LEAST_CHANCE] or ranked
    total = sum(style.chance for style in kept)
    return [replace(style, chance=round(float(style.chance / total), 3)) for style in kept]


def _with_best_noise(role: Any, likelihoods: Array) -> _Hypothesis:
    """A role at its likeliest noise, with the evidence summed over all the noises.

    `likelihoods` is [choice, 2]: each choice's chance without an error, and with one.
    """
    noises = _NOISES[:, None]
    chances = (1 - noises) * likelihoods[:, 0] + noises * (likelihoods[:, 1] + _GROSS_ERROR)
    logs = np.log(_NOISE_CHANCES) + np.log(np.maximum(chances, 1e-300)).sum(axis=1)
    return _Hypothesis(role, float(_NOISES[logs.argmax()]), float(np.logaddexp.reduce(logs)))


def _built_in(names: Sequence[str], seen: Sequence[SeenPartition | SeenMove]) -> list[_Hypothesis]:
    likelihoods = np.reshape([each.likelihoods for each in seen], (len(seen), len(names), 2))
    return [_with_best_noise(name, likelihoods[:, at]) for at, name in enumerate(names)]


def _posterior_mode(likelihood: _Likelihood, mean: Array, precision: Array) -> tuple[Array, float]:
    """The mode under a Gaussian prior, by Newton's method, and the log of its Occam factor."""

    def at(point: Array) -> tuple[float, Array, Array]:
        value, gradient, information = likelihood(point)
        pull = precision @ (point - mean)
        return value - pull @ (point - mean) / 2, gradient - pull, information + precision

    mode, (value, gradient, curvature) = mean, at(mean)
    for _ in range(_MOST_STEPS):
        step = np.linalg.solve(curvature, gradient)
        # A step that overshoots is shortened until it gains.
        while (tried := at(mode + step))[0] < value and step @ gradient > _CONVERGED:
            step = step / 3
        mode, earlier = mode + step, value
        value, gradient, curvature = tried
        if value - earlier < _CONVERGED:
            break
    narrowing = np.linalg.slogdet(curvature)[1] - np.linalg.slogdet(precision)[1]
    return mode, -float((mode - mean) @ precision @ (mode - mean) + narrowing) / 2


def _arrangers(seen: Sequence[SeenPartition], prior: Prior) -> Iterator[tuple[_Hypothesis, float]]:
    """Each arranger that may have chosen these partitions, with its prior chance."""
    in_pool = _pool_chances(prior)
    for each in _built_in(list(prior.arrangers), seen):
        yield each, (1 - _UNLIKE_OURS) * in_pool.get(each.role, _OUTSIDE_POOL)
    is_exact = np.all([each.likelihoods[:, 0] == 1 for each in seen], axis=0).any()
    if not seen or (is_exact and len(seen) >= _ENOUGH_TO_TRUST):
        return
    anchors, precision = _anchors(prior)
    anchors = anchors[:1] if len(seen) > _ENOUGH_TO_FORGET else anchors
    choices = _Choices(seen)
    for anchor in anchors:
        yield choices.fitted(anchor, precision), _UNLIKE_OURS / len(anchors)


def _pool_chances(prior: Prior) -> dict[str, float]:
    """The chance of each of the pool's arrangers, with noise or without."""
    names = {type(each.arranger): name for name, each in prior.arrangers.items()}
    chances: dict[str, float] = {}
    for style, chance in zip(prior.pool.styles, prior.pool.chances, strict=True):
        name = names[type(style.arranger)]
        chances[name] = chances.get(name, 0) + chance
    return chances


class _Choices:
    """Partitions that were chosen, and their likelihood under any values."""

    def __init__(self, seen: Sequence[SeenPartition]) -> None:
        self.rows = np.concatenate([each.rows for each in seen])
        self.starts = np.cumsum([0, *(len(each.rows) for each in seen)])
        self.near = np.array([each.near for each in seen])
        self.swap_chances = np.array([each.swap_chances for each in seen])

    def fitted(self, mean: Array, precision: Array) -> _Hypothesis:
        # The first fit allows for some noise, and so shows how much there is.
        values, occam = _posterior_mode(partial(self.likelihood, 0.1), mean, precision)
        found = _with_best_noise(None, self._chances(values))
        if found.noise > 0.1:
            values, occam = _posterior_mode(partial(self.likelihood, found.noise), mean, precision)
            found = _with_best_noise(None, self._chances(values))
        by_slot = values.reshape(SLOTS, GRADES)
        rounded = (by_slot - by_slot[:, :1]).round(2).tolist()
        return _Hypothesis(rounded, found.noise, found.log_evidence + occam)

    def likelihood(self, noise: float, values: Array) -> tuple[float, Array, Array]:
        """What was meant is either what was chosen or, after an error, one swap away from it."""
        near, means, covariance = self._softmax(values)
        weights = noise * self.swap_chances
        weights[:, 0] += 1 - noise
        joint = weights * near + 1e-300
        chances = joint.sum(axis=1)
        meant = np.repeat(joint / chances[:, None], SLOTS)
        gradient = np.bincount(self.near.ravel(), meant, len(values)) - means.sum(axis=0)
        return float(np.log(chances).sum()), gradient, covariance

    def _chances(self, values: Array) -> Array:
        near = self._softmax(values)[0]
        return np.column_stack([near[:, 0], (near * self.swap_chances).sum(axis=1)])

    def _softmax(self, values: Array) -> tuple[Array, Array, Array]:
        by_slot = values.reshape(SLOTS, GRADES)
        # The floor keeps a product of four weights from underflowing.
        weights = np.exp(np.maximum(by_slot - by_slot.max(axis=1, keepdims=True), -170)).ravel()
        totals, means, covariance = softmax_moments(self.rows, self.starts, weights)
        return weights[self.near].prod(axis=2) / totals[:, None], means, covariance


def _value_covariance() -> Array:
    """How styles differ: in what a kind of group is worth, and in how that rises with its grade."""
    same_kind = KIND_OF_GRADE[:, None] == KIND_OF_GRADE
    count = same_kind.sum(axis=1)
    within = (np.arange(GRADES) - FIRST_GRADE[KIND_OF_GRADE] + 0.5) / count - 0.5
    rise = np.linspace(-0.5, 0.5, GRADES)
    by_kind = same_kind * (2.0**2 + 2.0**2 * np.outer(within, within))
    by_grade = by_kind + 6.0**2 * np.outer(rise, rise)
    # Half of each difference is common to the four slots.
    covariance: Array = np.kron(1 + np.eye(SLOTS), by_grade) + 0.3**2 * np.eye(SLOTS * GRADES)
    return covariance


@lru_cache(maxsize=8)
def _anchors(prior: Prior) -> tuple[Array, Array]:
    """The means and the precision of the fitted arrangers' priors.

    Each mean comes from the values that best imitate one of the pool's arrangers.
    """
    rules, keys = prior.rules, deal_keys(0, "anchors", range(_ANCHOR_HANDS))
    hands = list(map(Hand, deal_hands(rules.deck, rules.cards, keys)[:, 0]))
    covariance, imitations = _value_covariance(), []
    vague = np.linalg.inv(4 * covariance)
    for name in _pool_chances(prior):
        arranger = prior.arrangers[name].arranger.new()
        chosen = (arranger.split(hand, rules, at % SEATS) for at, hand in enumerate(hands))
        choices = _Choices([see_partition(each, 0, prior) for each in chosen])
        likelihood = partial(choices.likelihood, 0.0)
        imitations.append(_posterior_mode(likelihood, np.zeros(len(vague)), vague)[0])
    anchors = np.array(imitations)
    return 0.8 * anchors, np.linalg.inv(covariance + 0.3**2 * anchors.T @ anchors)


def _players(seen: Sequence[SeenMove], prior: Prior) -> list[_Hypothesis]:
    """Each player that may have made these moves: the built-in ones, and then a fitted one."""
    if prior.rules.order == "descending":
        return [_Hypothesis("strongest-first", 0.0, 0.0)]
    counts, smalls = np.zeros(POLICY_SHAPE), prior.rules.small_groups
    for move in seen:
        counts[move.index] += 1
    features = move_features(smalls)[1]

    def likelihood(preferences: Array) -> tuple[float, Array, Array]:
        policy = policy_of(preferences, smalls)
        centred = features - (policy[..., None] * features).sum(axis=-2, keepdims=True)
        centred = centred.reshape(-1, len(PREFERENCES))
        expected = (policy * counts.sum(axis=-1, keepdims=True)).reshape(-1, 1)
        value = counts[counts > 0] @ np.log(policy[counts > 0])
        return float(value), counts.ravel() @ centred, centred.T @ (expected * centred)

    mean = np.array([_FIRST_PREFERENCES.get(name, 0) for name in PREFERENCES], float)
    mode, occam = _posterior_mode(likelihood, mean, np.eye(len(mean)) / _PREFERENCE_SPREAD**2)
    preferences = dict(zip(PREFERENCES, mode.round(2).tolist(), strict=True))
    fitted = _Hypothesis(preferences, 0.0, likelihood(mode)[0] + occam)
    return [*_built_in(list(prior.players), seen), fitted]


def _player_chances(arranger: object, prior: Prior) -> Array:
    """The prior chance of each hypothesis of `_players`, for one who arranges in this way."""
    if prior.rules.order == "descending":
        return np.ones(1)
    names = list(prior.players)
    chances = np.append(np.full(len(names), (1 - _UNLIKE_OURS) / len(names)), _UNLIKE_OURS)
    usual = prior.arrangers[arranger].player.name if isinstance(arranger, str) else "thrifty"
    share = _USUAL_PLAYER if isinstance(arranger, str) else _USUAL_PLAYER / 2
    chances *= 1 - share
    chances[names.index(usual)] += share
    return chances
