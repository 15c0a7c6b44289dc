"""How far an imagined hand is from one with which an opponent would have done what it did."""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import choose_picks
from hazari_ai._engine.jit import Array, Record, helper, inlined, record_type
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, strength_of
from hazari_ai._engine.playing import players as compiled_players
from hazari_ai._engine.playing.players import choose_move
from hazari_ai._engine.playing.playout import PLAYOUT, Players
from hazari_ai._engine.playing.position import Position, move_made
from hazari_ai._engine.playing.state import lay, mover, start_deal
from hazari_ai._engine.streams import subkey
from hazari_ai._engine.survey import settle
from hazari_ai._game.cards import SEATS
from hazari_ai._game.ranking import CATEGORIES

_INDI = CATEGORIES.index("indi")

CHAIN = record_type(
    desk=records.DESK,
    playout=PLAYOUT,
    hidden=(np.int64, SEATS),  # each seat's hidden cards, a bit a card
    misfit=(np.int64, SEATS),
    spoilers=(np.int64, SEATS),  # hidden cards that its arranger would put with laid ones
    groups=(np.int32, (SEATS, SLOTS)),  # the partitions of those hands
    trial=(np.int32, (SEATS, SLOTS)),
    seen=(np.int32, (SEATS, SLOTS)),
    picks=(np.uint16, SLOTS),
    masks=(np.int64, SLOTS),
    shown=(np.int64, SLOTS),  # the groups laid, as places in the hand on the desk
    key=np.int64,
    draws=np.int64,
)


class Table(NamedTuple):
    """What the search assumes, by seat from the viewer. The viewer's arranger is not used."""

    tables: Record
    arrangers: tuple[Record, ...]
    players: Players


@inlined
def has_told(position: Position, seat: int) -> bool:
    """Whether a seat has laid a group or declared All-Indi."""
    laid = position.shown[seat, 0] | position.shown[seat, BIG_SLOT]
    told: bool = laid | position.declared >> seat & 1 != 0
    return told


@helper
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@helper
def imagine(table: Table, position: Position, chain: Record, seat: int, groups: Array) -> int:
    """Write the partition that a seat would hold with its present cards, and return the misfit."""
    tables, arranger = table.tables, table.arrangers[seat]
    _put_on_desk(position, chain, seat)
    chain.draws += 1
    place, key = seat - position.leader & 3, subkey(chain.key, chain.draws)
    choose_picks(tables, arranger, chain.desk, place, key, chain.picks)
    chain.spoilers[seat] = _grouped_with_laid(tables, chain) & chain.hidden[seat]
    moved = _make_room(tables, chain)
    is_valid = settle(tables, chain.desk.survey.cards, chain.picks, groups[seat])
    misfit = (0 if arranger.kind == records.RANDOM else moved) + (not is_valid)
    if position.declared >> seat & 1:
        misfit += tables.small_kind[strength_of(groups[seat, 0])] > _INDI
        misfit += tables.big_kind[strength_of(groups[seat, BIG_SLOT])] > _INDI
    if table.players[seat].kind == compiled_players.RANDOM or not has_told(position, seat):
        return misfit
    return misfit + _odd_moves(table, position, chain, seat, groups[seat])


@inlined
def _put_on_desk(position: Position, chain: Record, seat: int) -> None:
    hand, place = chain.hidden[seat], 0
    for slot in range(SLOTS):
        hand |= position.shown[seat, slot]
        chain.shown[slot] = 0
    for card in range(52):
        if hand >> card & 1:
            chain.desk.survey.cards[place] = card
            for slot in range(SLOTS):
                chain.shown[slot] |= (position.shown[seat, slot] >> card & 1) << place
            place += 1


@inlined
def _grouped_with_laid(tables: Record, chain: Record) -> int:
    """The cards of those picks that hold a card that was laid."""
    laid, cards = chain.shown[0] | chain.shown[1] | chain.shown[2] | chain.shown[3], 0
    for slot in range(SLOTS):
        mask = tables.layout.mask[chain.picks[slot]]
        for place in range(tables.cards if mask & laid else 0):
            cards |= (mask >> place & 1) << chain.desk.survey.cards[place]
    return cards


@helper
def _make_room(tables: Record, chain: Record) -> int:
    """Swap cards until the picks hold the groups that were laid, and return how many swaps."""
    masks, swaps, settled = chain.masks, 0, 0
    for slot in range(SLOTS):
        masks[slot] = tables.layout.mask[chain.picks[slot]]
    for laid in range(SLOTS):
        wanted, slot, most = chain.shown[laid], BIG_SLOT, -1
        for small in range(0 if laid == BIG_SLOT else tables.smalls):
            shared = -1 if settled >> small & 1 else count_bits(masks[small] & wanted)
            slot, most = (small, shared) if shared > most else (slot, most)
        while wanted and masks[slot] != wanted:
            comes, goes = wanted & ~masks[slot], masks[slot] & ~wanted
            both = comes & -comes | goes & -goes
            for other in range(SLOTS):
                masks[other] ^= both if masks[other] & both else 0
            swaps += 1
        settled |= (wanted != 0) << slot
    for slot in range(SLOTS):
        chain.picks[slot] = tables.layout.pick[masks[slot]]
    return swaps


@helper
def _odd_moves(table: Table, position: Position, chain: Record, seat: int, own: Array) -> int:
    """How many of its moves a seat's player would not have made with this partition."""
    tables, deal, odd = table.tables, chain.playout.deal, 0
    for at in range(SEATS):
        for slot in range(SLOTS):
            chain.seen[at, slot] = own[slot] if at == seat else position.groups[at, slot]
    start_deal(tables, deal, chain.seen, position.leader)
    while deal.moves < len(position.laid):
        made, held = move_made(position, deal), deal.held[seat]
        if mover(deal) == seat:
            usual = choose_move(tables, table.players[seat], deal, chain.key, chain.playout.inputs)
            is_alike = max(usual, made) < BIG_SLOT and strength_of(held[usual]) == strength_of(
                held[made]
            )
            odd += usual != made and not is_alike
        lay(tables, deal, made)
    return odd
