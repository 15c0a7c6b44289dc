"""The melds that a set of rules knows, with their strengths, from which a hand's are picked.

A meld is a troy, quad, run, colour or pair: the only groups that can expect to win a trick. Most
do not care about suits, so a meld is chiefly a count of each rank that it needs. Counts take four
bits a rank, where a set of cards has the four suits of that rank.
"""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hazari_ai._engine.jit import Array, Record, new_record, record_type
from hazari_ai._engine.packing import SMALL_STRENGTHS, STRENGTH_SHIFT
from hazari_ai._engine.tables import pack_big, pack_small, tables_for
from hazari_ai._game.cards import BIG, DECK, SMALL, Card
from hazari_ai._game.ranking import CATEGORIES
from hazari_ai._game.rules import Rules

TEN_POINTS = sum(1 << card for card in DECK if card.points == 10)
INDI, COLOUR, RUN = map(CATEGORIES.index, ("indi", "colour", "run"))

MELD = record_type(
    need=np.int64,  # counts of ranks
    copies=np.int64,  # the same in unary: three of a rank set the first three of its four bits
    cards=np.int64,  # those of a colour or a colour run, and otherwise none
    strength=np.int16,  # as a small group; for a big meld, that of its best three cards
    big=np.int16,  # its strength as the big group
    units=np.int16,  # its card points
    spare=np.int16,  # how many more cards it needs to be the big group
)
_MELDS = record_type(count=np.int64, melds=(MELD, 96))  # the strongest first

# The melds of one size. Colours are too many to keep, so they are made for each hand.
_CATALOGUE = record_type(
    above_colours=_MELDS,
    weakest_colour=np.int64,  # the strength below which a colour is left to be junk
    below_colours=_MELDS,
    junk=MELD,  # needs no cards, and has the strengths of typical junk
)
CATALOGUES = record_type(
    small=_CATALOGUE,
    big=_CATALOGUE,
    is_extended=np.int64,  # if it is not, the small melds serve as the big ones
    as_big=(np.int16, SMALL_STRENGTHS),  # the strongest big group whose best three are no stronger
)


class _Example(NamedTuple):
    cards: list[int]
    filling: list[int]  # cards that complete its group and add nothing to it
    is_suited: bool = False


@lru_cache(maxsize=32)
def catalogues_for(rules: Rules) -> Record:
    tables, catalogues = tables_for(rules), new_record(CATALOGUES)
    catalogues["is_extended"] = rules.big_group == "extended"
    as_big = catalogues["as_big"]
    np.maximum.at(as_big, tables["best_three"], tables["big_group"] >> STRENGTH_SHIFT)
    np.maximum.accumulate(as_big, out=as_big)

    # In the usual free-order game nearly every trick goes to a run or better.
    is_usual = rules.order == "free" and rules.big_group == "extended" and rules.cards == 13
    needs_weak_melds = rules.big_weakest or not is_usual
    junk = _small_strength(tables, "QS 7H 2D" if needs_weak_melds else "QS QH 2D")
    small, big = catalogues["small"], catalogues["big"]
    small["junk"]["strength"], small["junk"]["big"] = junk, as_big[junk]
    big["junk"]["big"] = _big_strength(tables, "8S 6H 4D 2C")
    if not needs_weak_melds:
        small["weakest_colour"] = SMALL_STRENGTHS
        big["weakest_colour"] = _big_strength(tables, "KS 4S 3S 2S")

    melds = _melds(tables, SMALL)
    melds["big"] = as_big[melds["strength"]]
    kinds = tables["small_kind"][melds["strength"]]
    _fill(small, melds, kinds, needs_weak_melds & _is_pair(kinds))
    melds = _melds(tables, BIG)
    kinds = tables["big_kind"][melds["big"]]
    # A big group that must be the weakest is often an indi, and then its highest card can win.
    is_high = (kinds == INDI) & (melds["spare"] == BIG - 1) & (melds["units"] == 2)
    _fill(big, melds, kinds, needs_weak_melds & _is_pair(kinds) | rules.big_weakest & is_high)
    return catalogues


def _small_strength(tables: Record, cards: str) -> int:
    return int(pack_small(tables, np.array([list(map(Card, cards.split()))]))[0] >> STRENGTH_SHIFT)


def _big_strength(tables: Record, cards: str) -> int:
    return int(pack_big(tables, np.array([list(map(Card, cards.split()))]))[0] >> STRENGTH_SHIFT)


def _examples(size: int) -> list[_Example]:
    """One of each pattern that may be a meld. The rules decide which are: K-A-2 never is."""
    examples = []
    for spade in range(0, len(DECK), 4):
        odd_cards: list[int] = [
            card for card in map(Card, ("8H", "6D", "4C", "2H")) if card // 4 != spade // 4
        ]
        for copies in range(1 if size == BIG else 2, size + 1):
            examples.append(_Example([*range(spade, spade + copies)], odd_cards[: size - copies]))
        run = [(spade + 4 * step) % len(DECK) for step in range(size)]
        examples.append(_Example([card + suit for suit, card in enumerate(run)], []))
        examples += [_Example([card + suit for card in run], [], True) for suit in range(4)]
        if size == BIG:
            higher_pairs = ([high, high + 1] for high in range(0, spade, 4))
            examples += [_Example([*pair, spade, spade + 1], []) for pair in higher_pairs]
    return examples


def _melds(tables: Record, size: int) -> Array:
    """The examples as melds, the strongest first."""
    examples = _examples(size)
    melds = np.zeros(len(examples), MELD)
    for meld, (cards, _, is_suited) in zip(melds, examples, strict=True):
        spades = [card // 4 * 4 for card in cards]
        meld["need"] = sum(1 << spade for spade in spades)
        meld["copies"] = sum((1 << spades.count(spade)) - 1 << spade for spade in set(spades))
        meld["cards"] = sum(1 << card for card in cards) if is_suited else 0
        meld["units"] = sum(1 + (TEN_POINTS >> card & 1) for card in cards)
        meld["spare"] = BIG - len(cards)
    groups = np.sort([each.cards + each.filling for each in examples])
    threes = [pack_small(tables, groups[:, three]) for three in combinations(range(size), SMALL)]
    strengths = melds["strength"] = np.max(threes, axis=0) >> STRENGTH_SHIFT
    if size == BIG:
        strengths = melds["big"] = pack_big(tables, groups) >> STRENGTH_SHIFT
    return melds[np.argsort(-strengths, kind="stable")]


def _is_pair(kinds: Array) -> Array:
    return (kinds > INDI) & (kinds < COLOUR)


def _fill(catalogue: Record, melds: Array, kinds: Array, is_weak_meld: Array) -> None:
    above, below = melds[kinds >= RUN], melds[is_weak_meld]
    for name, kept in (("above_colours", above), ("below_colours", below)):
        catalogue[name]["count"], catalogue[name]["melds"][: len(kept)] = len(kept), kept
    catalogue["junk"]["spare"] = BIG
