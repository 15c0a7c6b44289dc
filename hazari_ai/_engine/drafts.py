"""A partition that an agent builds card by card, and the cards with which it may go on.

A set of cards is a bit for each place in the sorted hand, as in the layout of picks.
"""

import numpy as np

from hazari_ai._engine.bits import lowest_bit
from hazari_ai._engine.jit import Array, Record, as_int, helper, inlined, kernel, record_type
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, SMALL_STRENGTHS
from hazari_ai._engine.picks import RANKED_HAND, load_hand, rank_picks
from hazari_ai._engine.tables import FIRST_FOUR, NO_PICK
from hazari_ai._game.cards import SMALL

DRAFT = record_type(
    loose=np.int64,  # the cards that are not yet in a group
    open=np.int64,  # the group being built
    picked=np.int64,  # how many cards have been picked
    weakest=np.int64,  # the strength of the weakest finished group, under `big_weakest`
    picks=(np.uint16, SLOTS),  # the finished groups in the order built, and at last the big one
    ranked=RANKED_HAND,
)


@helper
def start_draft(tables: Record, draft: Record, hand: Array) -> None:
    load_hand(draft.ranked, hand)
    if tables.big_weakest:
        rank_picks(tables, draft.ranked)
    draft.loose, draft.open, draft.picked = tables.layout.whole, 0, 0
    draft.weakest = SMALL_STRENGTHS
    for slot in range(SLOTS):
        draft.picks[slot] = NO_PICK


@inlined
def is_finished(tables: Record, draft: Record) -> bool:
    finished: bool = draft.picked == SMALL * tables.smalls
    return finished


@inlined
def pick_card(tables: Record, draft: Record, card: int) -> None:
    for at in range(tables.cards):
        draft.open |= (draft.ranked.cards[at] == card) << at
    draft.loose &= ~draft.open
    draft.picked += 1
    if draft.picked % SMALL == 0:
        draft.picks[draft.picked // SMALL - 1] = tables.layout.pick[draft.open]
        draft.weakest = min(draft.weakest, _strength(tables, draft, draft.open))
        draft.open = 0
    if is_finished(tables, draft):
        draft.picks[BIG_SLOT] = tables.layout.pick[draft.loose]


@kernel
def show_after_picks(
    tables: Record, draft: Record, hand: Array, cards: Array, seen: Record
) -> None:
    """Show the draft of a hand from which these cards have been picked, in this order."""
    start_draft(tables, draft, hand)
    for at in range(len(cards)):
        pick_card(tables, draft, cards[at])
    show_draft(tables, draft, seen)
    seen.actions = pickable_cards(tables, draft)


@helper
def show_draft(tables: Record, draft: Record, seen: Record) -> None:
    hand = draft.ranked.cards
    seen.loose, seen.open = cards_at(hand, draft.loose), cards_at(hand, draft.open)
    for slot in range(SLOTS):
        seen.groups[slot] = cards_at(hand, as_int(tables.layout.mask[draft.picks[slot]]))


@inlined
def cards_at(hand: Array, places: int) -> int:
    """The cards at these places of a hand, with a bit for each card of the deck."""
    cards = 0
    while places:
        cards |= 1 << as_int(hand[lowest_bit(places)])
        places &= places - 1
    return cards


@inlined
def pickable_cards(tables: Record, draft: Record) -> int:
    return cards_at(draft.ranked.cards, _pickable(tables, draft))


@helper
def _pickable(tables: Record, draft: Record) -> int:
    """The cards that share a small group with the open ones in some valid completion.

    Under `big_weakest`, each big group that the loose cards can make sets a floor for the strength
    of the small groups. Weak big groups are tried first, and the search ends once every loose card
    has been found in one completion.
    """
    loose = as_int(draft.loose)
    if not tables.big_weakest:
        return loose
    found = 0
    for four in range(FIRST_FOUR + tables.layout.fours - 1, FIRST_FOUR - 1, -1):
        big, floor = as_int(tables.layout.mask[four]), as_int(draft.ranked.strength[four])
        if big & ~loose or floor > draft.weakest:
            continue
        untried = loose & ~big & ~found
        while untried:
            card = untried & -untried
            untried ^= card
            if _completes(tables, draft, card, loose ^ big ^ card, floor):
                found |= card
        if found == loose:
            break
    return found


@inlined
def _completes(tables: Record, draft: Record, card: int, free: int, floor: int) -> bool:
    """Whether `card` can join the open group, so that all small groups reach the floor."""
    held, missing = draft.open | card, SMALL - 1 - draft.picked % SMALL
    if missing == 0:
        return _closes(tables, draft, held, free, floor)
    firsts = free
    while firsts:
        first = firsts & -firsts
        firsts ^= first
        if missing == 1 and _closes(tables, draft, held | first, free ^ first, floor):
            return True
        seconds = firsts if missing == 2 else 0
        while seconds:
            pair = first | seconds & -seconds
            seconds &= seconds - 1
            if _closes(tables, draft, held | pair, free ^ pair, floor):
                return True
    return False


@inlined
def _closes(tables: Record, draft: Record, triple: int, rest: int, floor: int) -> bool:
    return _strength(tables, draft, triple) >= floor and _splits(tables, draft, rest, floor)


@helper
def _splits(tables: Record, draft: Record, cards: int, floor: int) -> bool:
    """Whether these cards, none, three or six, make small groups that reach the floor."""
    lowest = cards & -cards
    seconds = cards ^ lowest
    while seconds:
        pair = lowest | seconds & -seconds
        seconds = thirds = seconds & seconds - 1
        while thirds:
            triple = pair | thirds & -thirds
            thirds &= thirds - 1
            if _strength(tables, draft, triple) >= floor and (
                triple == cards or _strength(tables, draft, cards ^ triple) >= floor
            ):
                return True
    return cards == 0


@inlined
def _strength(tables: Record, draft: Record, triple: int) -> int:
    return as_int(draft.ranked.strength[tables.layout.pick[triple]])
