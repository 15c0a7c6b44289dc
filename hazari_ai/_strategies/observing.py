"""What finished deals show of how each player arranges and lays, in the form that a fit needs.

A partition is seen as the grades of its four groups, so that where the junk went counts for little.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.dealing import generator
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, STRENGTH_SHIFT
from hazari_ai._engine.tables import pack_big, pack_small, tables_for
from hazari_ai._formats.profiles import GRADES
from hazari_ai._game.cards import BIG, SEATS, SMALL, Group, Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import strength
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, choices_in
from hazari_ai._strategies.baselines import RandomArranger, RandomPlayer
from hazari_ai._strategies.fitted import Prior, gradings, move_index, turn_index

_GRADE_BITS = 5
NEAR = 64  # room for a partition and for all that are one swap of two cards away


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


def _see_move(view: View, group: Group, prior: Prior) -> SeenMove:
    """Groups of equal strength count as one move."""
    kinds = [(each.is_big, strength(each, view.rules)) for each in view.legal]
    made, rng = kinds[view.legal.index(group)], generator(0)
    by_chance = kinds.count(made) / len(kinds)
    agrees = [
        by_chance
        if isinstance(player, RandomPlayer)
        else kinds[view.legal.index(player.new().play(view, rng))] == made
        for player in prior.players.values()
    ]
    likelihoods = np.column_stack([agrees, [by_chance] * len(agrees)])
    return SeenMove((*turn_index(view), move_index(view, group)), likelihoods)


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
