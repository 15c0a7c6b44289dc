"""The rules as kernels read them: settings, look-up tables, and the layout of a hand's picks.

The tables are derived from the plain ranking. A pick is a number for a set of cards in a sorted
hand. The triples come first, in dictionary order, and the fours from FIRST_FOUR on. A partition is
four picks, with NO_PICK in an empty slot.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import comb

import numpy as np

from hazari_ai._engine import packing
from hazari_ai._engine.jit import Array, Record, as_int, inlined, new_record, record_type
from hazari_ai._engine.packing import BONUS_SHIFT, SMALL_STRENGTHS, STRENGTH_SHIFT, TROY_FLAG
from hazari_ai._game.cards import BIG, DECK, SMALL, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import CATEGORIES, Ranking, bonus, is_troy, rank_group
from hazari_ai._game.rules import Rules

MAX_CARDS = 13
FIRST_FOUR = 286
NO_PICK = FIRST_FOUR + 715
PICKS = NO_PICK + 1
SEVEN_SPLITS = 35
RANKS_IN_NAME = 16  # a name is a kind times this, plus a top rank, which is 1 for A-2-3

LAYOUT = record_type(
    triples=np.int64,  # how many triples a hand has
    # Loops count the fours from 0. From FIRST_FOUR, Numba would test each index for being
    # negative, and LLVM would gather what it could simply load.
    fours=np.int64,
    whole=np.int64,  # the mask of the whole hand
    mask=(np.uint16, PICKS),  # a bit for each card in the pick
    indices=(np.uint8, (PICKS, BIG)),
    pick=(np.uint16, 1 << MAX_CARDS),  # by mask; for seven cards, their row of `splits`
    splits=(np.uint16, (1716, SEVEN_SPLITS, 2)),  # seven cards as a triple and a four
)

# Four cards rank by their ranks (1,820 ways) and by which of them share a suit (6 ways: all but
# card 0, 1, 2 or 3; all four; no three). Together those are the group's shape.
_SUIT_PATTERNS = np.array(
    [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1), (0, 0, 0, 0), (0, 1, 2, 3)]
)
_PATTERNS = len(_SUIT_PATTERNS)
_SHAPES = 1820 * _PATTERNS

TABLES = record_type(
    cards=np.int64,
    smalls=np.int64,  # small groups in a hand
    free_order=np.int64,
    later_wins=np.int64,
    big_weakest=np.int64,
    partnership=np.int64,
    bust_penalty=np.int64,
    layout=LAYOUT,
    small_strength=(np.uint16, (52, 52, 52)),  # by sorted cards
    small_group=(np.int32, SMALL_STRENGTHS),  # by strength, which fixes a small group's points
    small_kind=(np.uint8, SMALL_STRENGTHS),  # an index into CATEGORIES
    small_name=(np.uint8, SMALL_STRENGTHS),  # its kind and its top rank, as players name a group
    shape_code=(np.uint32, (BIG, 52)),  # these add up to a shape: see `big_shape`
    suit_pattern=(np.uint8, 256),
    big_group=(np.int32, _SHAPES),
    best_three=(np.uint16, _SHAPES),  # the strength of its best three cards, as a small group
    big_floor=(np.uint16, _SHAPES),  # the strength that `big_weakest` asks of the small groups
    big_kind=(np.uint8, packing.BIG_STRENGTHS),
    big_name=(np.uint8, packing.BIG_STRENGTHS),
)


@lru_cache(maxsize=32)
def tables_for(rules: Rules) -> Record:
    tables = new_record(TABLES)
    tables["cards"], tables["smalls"] = rules.cards, rules.small_groups
    tables["free_order"], tables["later_wins"] = rules.order == "free", rules.ties == "later"
    tables["big_weakest"], tables["partnership"] = rules.big_weakest, rules.partnership
    tables["bust_penalty"] = rules.bust_penalty
    tables["layout"] = layout_for(rules.cards)
    _fill_small(tables, rules)
    _fill_shape_codes(tables)
    _fill_big(tables, rules)
    return tables


@cache
def layout_for(cards: int) -> Record:
    layout = new_record(LAYOUT)
    triples, fours, sevens = (_subsets(cards, size) for size in (SMALL, BIG, SMALL + BIG))
    layout["triples"], layout["fours"] = len(triples), len(fours)
    layout["whole"] = (1 << cards) - 1
    for first, indices in ((0, triples), (FIRST_FOUR, fours)):
        picks = first + np.arange(len(indices))
        layout["indices"][picks, : indices.shape[1]] = indices
        layout["mask"][picks] = _masks(indices)
        layout["pick"][_masks(indices)] = picks
    layout["pick"][0] = NO_PICK
    layout["pick"][_masks(sevens)] = np.arange(len(sevens))
    threes = _masks(sevens[:, _subsets(SMALL + BIG, SMALL)])
    layout["splits"][: len(sevens), :, 0] = layout["pick"][threes]
    layout["splits"][: len(sevens), :, 1] = layout["pick"][_masks(sevens)[:, None] ^ threes]
    return layout


@cache
def every_partition(cards: int) -> tuple[Array, Array]:
    """Every partition, valid or not, with the small groups in no special order.

    The first array has, for each four, the picks of the triples that it leaves, and then NO_PICK.
    The second has each way to choose a partition's small groups from such a row.
    """
    others = cards - BIG
    # Dictionary order reversed lists the complements of the fours.
    rest = _subsets(cards, others)[::-1]
    triples = layout_for(cards)["pick"][_masks(rest[:, _subsets(others, SMALL)])]
    ways = _ways_in_threes(others).astype(np.uint8)
    return (
        np.pad(triples, [(0, 0), (0, 1)], constant_values=NO_PICK),
        np.pad(ways, [(0, 0), (0, 3 - ways.shape[1])], constant_values=triples.shape[1]),
    )


def picks_of(hand: Sequence[int], groups: Sequence[Sequence[int]]) -> list[int]:
    """The four picks of a partition of this sorted hand."""
    by_mask = layout_for(len(hand))["pick"]
    *small, big = (int(by_mask[sum([1 << hand.index(card) for card in group])]) for group in groups)
    return [*small, *[NO_PICK] * (3 - len(small)), big]


def groups_of(hand: Sequence[int], picks: Array) -> list[list[int]]:
    """The cards of each group of a partition of this sorted hand."""
    masks = layout_for(len(hand))["mask"][picks].tolist()
    return [[card for at, card in enumerate(hand) if mask >> at & 1] for mask in masks if mask]


def pack_small(tables: Record, cards: Array) -> Array:
    """Packed groups for rows of three sorted cards."""
    groups: Array = tables["small_group"][tables["small_strength"][tuple(cards.T)]]
    return groups


def pack_big(tables: Record, cards: Array) -> Array:
    """Packed groups for rows of four sorted cards."""
    groups: Array = tables["big_group"][_shapes_of(tables, cards)]
    return groups


def pack_group(tables: Record, group: Group) -> int:
    pack = pack_big if group.is_big else pack_small
    return int(pack(tables, np.array([group]))[0])


def pack_partition(partition: Partition) -> Array:
    tables = tables_for(partition.rules)
    packed = np.zeros(packing.SLOTS, np.int32)
    packed[: len(partition.small)] = pack_small(tables, np.array(partition.small))
    packed[packing.BIG_SLOT] = pack_group(tables, partition.big)
    return packed


def every_group(rules: Rules) -> tuple[Array, Array]:
    """Every small group that the deck holds, and every big one, packed."""
    tables, deck = tables_for(rules), np.arange(len(rules.deck))
    ascending = deck[:, None] < deck
    triples = np.argwhere(ascending[:, :, None] & ascending)
    rows, fourth = np.nonzero(ascending[triples[:, -1]])
    return pack_small(tables, triples), pack_big(tables, np.column_stack([triples[rows], fourth]))


@lru_cache(maxsize=32)
def percentiles(rules: Rules) -> tuple[Array, Array]:
    """Each small and each big strength's chance to beat a random group. A tie counts a half."""
    small, big = every_group(rules)
    return shares_beaten(small, SMALL_STRENGTHS), shares_beaten(big, packing.BIG_STRENGTHS)


@lru_cache(maxsize=32)
def category_names(rules: Rules) -> tuple[Array, Array]:
    """The category of each small and each big strength, as people name it. Strength 0 has none."""
    tables, names = tables_for(rules), np.array([kind.removeprefix("low-") for kind in CATEGORIES])
    small, big = names[tables["small_kind"]], names[tables["big_kind"]]
    small[0] = big[0] = ""
    return small, big


@lru_cache(maxsize=32)
def rankings_of_strengths(rules: Rules, is_big: bool) -> list[Ranking]:
    """The plain ranking of each strength of one size, from strength 1 up."""
    fours = _example_of_each_shape()
    groups = fours if is_big else np.vstack([fours[:, :SMALL], fours[:, 1:]])
    packed = (pack_big if is_big else pack_small)(tables_for(rules), groups)
    _, first = np.unique(packed >> STRENGTH_SHIFT, return_index=True)
    return [rank_group(Group(cards), rules) for cards in groups[first].tolist()]


def shares_beaten(groups: Array, strengths: int) -> Array:
    """The share of these groups that each strength beats. A tie counts a half."""
    counts = np.bincount(groups.ravel() >> STRENGTH_SHIFT, minlength=strengths)
    shares: Array = (counts.cumsum() - counts / 2) / counts.sum()
    return shares


@inlined
def big_shape(tables: Record, first: int, second: int, third: int, fourth: int) -> int:
    """The row of `big_group` and `big_floor` for four sorted cards."""
    return shape_with(tables, head_code(tables, first, second, third), fourth)


@inlined
def head_code(tables: Record, first: int, second: int, third: int) -> int:
    """What the first three cards of a big group add to its shape."""
    codes = tables.shape_code
    return as_int(codes[0, first] + codes[1, second] + codes[2, third])


@inlined
def shape_with(tables: Record, head: int, fourth: int) -> int:
    code = head + as_int(tables.shape_code[3, fourth])
    shape: int = (code >> 8) + tables.suit_pattern[code & 255]
    return shape


def _subsets(count: int, size: int) -> Array:
    return np.array(list(combinations(range(count), size)))


def _masks(indices: Array) -> Array:
    masks: Array = (1 << indices).sum(axis=-1)
    return masks


def _ways_in_threes(count: int) -> Array:
    """Each way to split `count` cards into triples, as rows of `_subsets(count, 3)`."""
    masks = _masks(_subsets(count, SMALL)).tolist()
    ways = [([row], mask) for row, mask in enumerate(masks) if mask & 1]
    for _ in range(count // SMALL - 1):
        # Each next triple holds the lowest free index, so no way is listed twice.
        ways = [
            ([*rows, row], used | mask)
            for rows, used in ways
            for row, mask in enumerate(masks)
            if not mask & used and mask & (used + 1)
        ]
    return np.array([rows for rows, _ in ways])


def _rank(groups: Array, rules: Rules) -> tuple[Array, Array, Array]:
    """Strengths counted from 1, packed groups without their points, and names."""
    rankings = [rank_group([DECK[card] for card in group], rules) for group in groups.tolist()]
    strengths = np.unique([ranking.strength for ranking in rankings], return_inverse=True)[1] + 1
    extras = [bonus(each, rules) << BONUS_SHIFT | TROY_FLAG * is_troy(each) for each in rankings]
    names = [
        CATEGORIES.index(each.kind) * RANKS_IN_NAME + (1 if each.is_ace_low else each.top_rank)
        for each in rankings
    ]
    return strengths, strengths << STRENGTH_SHIFT | np.array(extras), np.array(names)


def _units(groups: Array) -> Array:
    units: Array = np.array([card.points // packing.UNIT for card in DECK])[groups].sum(axis=1)
    return units


def _fill_small(tables: Record, rules: Rules) -> None:
    mixed = np.array(list(combinations_with_replacement(range(13), SMALL))) * 4 + np.arange(SMALL)
    suited = np.array(list(combinations(range(13), SMALL))) * 4
    examples = np.concatenate([mixed, suited])
    strengths, groups, names = _rank(examples, rules)
    tables["small_group"][strengths] = groups | _units(examples)
    tables["small_name"][strengths] = names
    tables["small_kind"][strengths] = names // RANKS_IN_NAME
    by_rank_and_suit = tables["small_strength"].reshape((13, 4) * SMALL)
    first, second, third = (examples // 4).T
    cut = len(mixed)
    any_suits = strengths[:cut, None, None, None]
    by_rank_and_suit[first[:cut], :, second[:cut], :, third[:cut]] = any_suits
    for suit in range(4):
        by_rank_and_suit[first[cut:], suit, second[cut:], suit, third[cut:], suit] = strengths[cut:]


def _fill_shape_codes(tables: Record) -> None:
    """The low byte gathers the suits; the rest numbers the ranks in the combinatorial system."""
    for index, card in product(range(BIG), range(52)):
        ranks_part = comb(card // 4 + index, index + 1) * _PATTERNS
        tables["shape_code"][index, card] = ranks_part << 8 | card % 4 << 2 * index
    for byte in range(256):
        suits = [byte >> 2 * index & 3 for index in range(BIG)]
        commonest = max(suits, key=suits.count)
        odd = [index for index, suit in enumerate(suits) if suit != commonest]
        tables["suit_pattern"][byte] = odd[0] if len(odd) == 1 else 5 if odd else 4


def _fill_big(tables: Record, rules: Rules) -> None:
    examples = _example_of_each_shape()
    threes = [examples[:, indices] for indices in combinations(range(BIG), SMALL)]
    best_three = np.max([tables["small_strength"][tuple(three.T)] for three in threes], axis=0)
    shapes = _shapes_of(tables, examples)
    ranks, one_suit = shapes // _PATTERNS, shapes % _PATTERNS == 4
    # To keep start-up short, rank only one example of each set of shapes that must rank alike.
    alike = {
        "extended": ranks * 2 + one_suit,
        "best-three": best_three,
        "best-three-kicker": ranks * SMALL_STRENGTHS + best_three,
    }[rules.big_group]
    _, ranked, like = np.unique(alike, return_index=True, return_inverse=True)
    strengths, groups, names = _rank(examples[ranked], rules)
    tables["big_group"][shapes] = groups[like] | _units(examples)
    tables["best_three"][shapes] = best_three
    tables["big_floor"][shapes] = best_three * rules.big_weakest
    tables["big_name"][strengths] = names
    tables["big_kind"][strengths] = names // RANKS_IN_NAME


def _shapes_of(tables: Record, cards: Array) -> Array:
    code = tables["shape_code"][np.arange(BIG), cards].sum(axis=1, dtype=np.int64)
    shapes: Array = (code >> 8) + tables["suit_pattern"][code & 255]
    return shapes


@cache
def _example_of_each_shape() -> Array:
    ranks = np.array(list(combinations_with_replacement(range(13), BIG)))
    # A pair's odd suit may fall on either side of the common one, so both are tried.
    patterns = np.concatenate([_SUIT_PATTERNS, 1 - _SUIT_PATTERNS[:BIG]])
    cards = (ranks[:, None] * 4 + patterns).reshape(-1, BIG)
    examples: Array = cards[(np.diff(cards) > 0).all(axis=1)]
    return examples
