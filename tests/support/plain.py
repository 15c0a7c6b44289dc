"""Slow and obvious references for the kernels, built on the plain rules alone."""

from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from hazari_ai._game.cards import BIG, DECK, SEATS, SMALL, Hand
from hazari_ai._game.deal import Deal
from hazari_ai._game.partition import Partition, is_valid
from hazari_ai._game.ranking import best_three, rank_group, strength


def greedy_partition(hand, rules):
    """`max` keeps the first of equals, and `combinations` runs in dictionary order."""
    left, groups = sorted(hand), []
    while len(left) > 4:
        groups.append(max(combinations(left, 3), key=lambda group: strength(group, rules)))
        left = [card for card in left if card not in groups[-1]]
    return Partition.of([*groups, left], rules)


def baseline_move(player, deal):
    """What `strongest-first` or `thrifty` lays. Legal groups come strongest first, big last."""
    legal, rules = deal.legal(), deal.rules
    if player == "strongest-first" or not deal.table:
        return legal[0]
    needed = max(strength(group, rules) for group in deal.table) + (rules.ties == "earlier")
    takers = [group for group in legal if strength(group, rules) >= needed]
    return (takers or legal)[-1]


def play_plainly(partitions, leader, rules, players):
    deal = Deal(partitions, leader, rules)
    while not deal.is_over:
        deal.lay(baseline_move(players[deal.turn], deal))
    return deal.result()


def mirrored_hands(rng, rules):
    """Four hands of the same ranks, so that equal groups meet all the time."""
    hands = [[] for _ in range(SEATS)]
    for first in range(0, len(rules.deck), SEATS):
        suits = rng.sample(range(SEATS), SEATS) if rng.random() < 0.5 else range(SEATS)
        for hand, suit in zip(hands, suits, strict=True):
            hand.append(first + suit)
    return [Hand(hand) for hand in hands]


@cache
def _groups_by_suit_pattern(cards, size):
    groups = np.array(list(combinations(range(cards), size)))
    ranks_held = [((groups % 4 == suit) << groups // 4).sum(axis=1) for suit in range(4)]
    patterns = np.sort(ranks_held, axis=0).T @ (1 << 13 * np.arange(4))
    _, examples, like = np.unique(patterns, return_index=True, return_inverse=True)
    return groups, [[DECK[card] for card in group] for group in groups[examples].tolist()], like


def every_group(rules, size):
    """All groups of the deck, an example of each, and which example each group is like.

    No suit beats another, so groups that differ only in the names of their suits share one.
    """
    return _groups_by_suit_pattern(len(rules.deck), size)


@lru_cache(maxsize=32)
def _all_strengths(rules, size):
    _, examples, like = every_group(rules, size)
    return np.sort(np.array([strength(group, rules) for group in examples])[like])


def percentile(strengths, size, rules):
    """The chance to beat a random group of this size, a tie counting a half."""
    known = _all_strengths(rules, size)
    below, up_to = (np.searchsorted(known, strengths, side) for side in ("left", "right"))
    return (below + up_to) / 2 / len(known)


@cache
def _splits(places):
    """Every split of these places into threes and a four, as bit masks with the four last."""

    @cache
    def in_threes(left):
        if not left:
            return [()]
        threes = [(left[0], *mates) for mates in combinations(left[1:], 2)]
        return [
            (_mask(three), *rest) for three in threes for rest in in_threes(_without(left, three))
        ]

    whole = tuple(range(places))
    fours = [(_mask(four), _without(whole, four)) for four in combinations(whole, 4)]
    return np.array([(*small, four) for four, left in fours for small in in_threes(left)])


def _mask(places):
    return sum(1 << place for place in places)


def _without(places, taken):
    return tuple(place for place in places if place not in taken)


class EveryPartition:
    """A hand's valid partitions as arrays [partition, group], quicker than `valid_partitions`."""

    def __init__(self, hand, rules):
        self.hand, self.rules = hand, rules
        strengths, floors, points, shares = np.zeros((4, 1 << len(hand)))
        for size in (3, 4):
            masks = [_mask(places) for places in combinations(range(len(hand)), size)]
            groups = list(combinations(hand, size))
            strengths[masks] = [rank_group(group, rules).strength for group in groups]
            floors[masks] = [strength(best_three(group, rules), rules) for group in groups]
            points[masks] = [sum(card.points for card in group) for group in groups]
            shares[masks] = percentile(strengths[masks], size, rules)
        masks = _splits(len(hand))
        if rules.big_weakest:
            masks = masks[floors[masks[:, -1]] <= floors[masks[:, :-1]].min(axis=1)]
        self.masks, self._shares = masks, shares
        self.strengths, self.points, self.percentiles = (
            each[masks] for each in (strengths, points, shares)
        )

    def __len__(self):
        return len(self.masks)

    def percentiles_of(self, partition):
        return self._shares[[_mask(map(self.hand.index, group)) for group in partition]]


def valid_partitions(hand, rules):
    """Every valid partition of a hand, slowly: the kernels are checked against this."""
    for big in combinations(hand, BIG):
        for small in _splits_in_threes([card for card in hand if card not in big]):
            partition = Partition.of([*small, big], rules)
            if is_valid(partition):
                yield partition


def _splits_in_threes(cards):
    if not cards:
        yield []
        return
    first, *others = cards
    for mates in combinations(others, SMALL - 1):
        for rest in _splits_in_threes([card for card in others if card not in mates]):
            yield [(first, *mates), *rest]
