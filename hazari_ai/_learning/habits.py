"""Habits that a player would recognise, counted wherever there was a choice.

The counts describe a profile to people. The fit does not use them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from hazari_ai._engine.packing import BIG_SLOT, STRENGTH_SHIFT
from hazari_ai._engine.tables import pack_partition, pack_small, tables_for
from hazari_ai._formats.profiles import GRADES
from hazari_ai._game.cards import SMALL, Card, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import CATEGORIES, strength
from hazari_ai._game.view import View
from hazari_ai._strategies.fitted import KIND_OF_GRADE
from hazari_ai._strategies.inference import SeenPartition

# A habit that could have been shown, and whether it was.
Sighting = tuple[str, bool]


def in_partition(partition: Partition, seen: SeenPartition) -> Iterator[Sighting]:
    is_junk = KIND_OF_GRADE[seen.rows % GRADES] <= CATEGORIES.index("indi")
    slots = {"junk_in_big": (BIG_SLOT, -1), "junk_in_small": (len(partition.small) - 1, -2)}
    for habit, (slot, group) in slots.items():
        if is_junk[:, slot].any() and not is_junk[:, slot].all():
            yield habit, partition.categories[group] == "indi"
    triples = np.array(list(combinations(map(int, partition.hand), SMALL)))
    strongest = pack_small(tables_for(partition.rules), triples).max() >> STRENGTH_SHIFT
    yield "strongest_small", bool(pack_partition(partition)[0] >> STRENGTH_SHIFT == strongest)
    if held := _troys_in(partition.hand):
        yield "troys_whole", held == {rank for group in partition for rank in _troys_in(group)}


def in_move(view: View, group: Group) -> Iterator[Sighting]:
    """Groups of equal strength are no choice."""
    small = [each for each in view.legal if not each.is_big]
    if not view.table and len(small) < len(view.legal):
        yield "leads_big", group.is_big
    strengths, laid = {strength(each, view.rules) for each in small}, strength(group, view.rules)
    if group.is_big or len(strengths) < 2:
        return
    taking = {strength(each, view.rules) for each in small if view.would_take(each)}
    if not view.table:
        yield "leads_strongest", laid == max(strengths)
        yield "leads_weakest", laid == min(strengths)
    elif not taking:
        yield "throws_weakest", laid == min(strengths)
    else:
        if taking != strengths:
            yield "takes", laid in taking
        if laid in taking and len(taking) > 1:
            yield "takes_cheaply", laid == min(taking)


def counts_of(sightings: Iterable[Sighting]) -> dict[str, tuple[int, int]]:
    """For each habit, how often it was seen and how often it could have been."""
    tally = Counter(sightings)
    habits = sorted({habit for habit, _ in tally})
    return {each: (tally[each, True], tally[each, True] + tally[each, False]) for each in habits}


def _troys_in(cards: Iterable[Card]) -> set[int]:
    ranks = Counter(card.rank for card in cards)
    return {rank for rank, count in ranks.items() if count >= SMALL}
