"""A deal in progress as kernels hold it. Only `lay` moves it on."""

import numpy as np

from hazari_ai._engine.jit import Array, Record, helper, inlined, record_type
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOT_SHIFT,
    SLOTS,
    UNIT,
    bonus_of,
    slot_of,
    strength_of,
    units_of,
)
from hazari_ai._game.cards import SEATS

# A move is an index into the mover's `held`: 0 is the strongest small group still in hand, and
# BIG_SLOT is the big group.
DEAL = record_type(
    held=(np.int32, (SEATS, SLOTS)),  # secret: a player may read only their own row
    shown=(np.int32, (SEATS, SLOTS)),  # what each seat laid in each small trick, and in the big
    gains=(np.int32, (SEATS, SLOTS)),  # what each group won, by its slot in the partition
    led=(np.int32, SLOTS),  # who led each of those tricks
    log=(np.uint8, SEATS * SLOTS),  # the slot of each group laid, in order
    moves=np.int64,
    stage=np.int64,  # the small trick that comes next; ten cards start at 1
    big_done=np.int64,
    leader=np.int64,  # of the trick under way
    holder=np.int64,  # the seat that is winning it
    best=np.int64,  # the holder's group
    pot=np.int64,  # its card points, in units
    trick=np.int64,  # its column in `shown`
)


@inlined
def seat_partition(deal: Record, seat: int, groups: Array) -> None:
    for slot in range(SLOTS):
        deal.held[seat, slot] = groups[slot] | slot << SLOT_SHIFT
        deal.shown[seat, slot] = deal.gains[seat, slot] = 0


@helper
def start_deal(tables: Record, deal: Record, groups: Array, leader: int) -> None:
    for seat in range(SEATS):
        seat_partition(deal, seat, groups[seat])
        deal.led[seat] = 0
    deal.moves = deal.big_done = deal.best = deal.pot = 0
    deal.stage = BIG_SLOT - tables.smalls
    deal.leader = deal.holder = leader


@inlined
def is_over(deal: Record) -> bool:
    over: bool = deal.stage + deal.big_done == SLOTS
    return over


@inlined
def turn_of(deal: Record) -> int:
    """How many groups the trick under way holds."""
    turn: int = deal.moves & 3
    return turn


@inlined
def mover(deal: Record) -> int:
    seat: int = deal.leader + deal.moves & 3
    return seat


@inlined
def strength_needed(tables: Record, deal: Record) -> int:
    """The least strength that takes the trick as it stands."""
    needed: int = strength_of(deal.best) + 1 - tables.later_wins
    return max(needed, 1)


@inlined
def small_groups_able(tables: Record, deal: Record) -> int:
    """How many of the mover's small groups would take the trick as it stands."""
    able = 0
    for at in range(BIG_SLOT):
        able += strength_of(deal.held[mover(deal), at]) >= strength_needed(tables, deal)
    return able


@inlined
def legal_moves(tables: Record, deal: Record) -> tuple[int, bool]:
    """How many of the small groups in hand may be laid, and whether the big group may."""
    small = BIG_SLOT - deal.stage
    if turn_of(deal) and deal.trick == BIG_SLOT:
        return 0, True
    if not tables.free_order:
        return min(small, 1), small == 0
    return small, turn_of(deal) == 0 and not deal.big_done


@inlined
def lay(tables: Record, deal: Record, move: int) -> None:
    seat = mover(deal)
    held = deal.held[seat]
    group = held[move]
    if move != BIG_SLOT:
        held[0], held[1], held[2] = held[1 if move == 0 else 0], held[2 if move <= 1 else 1], 0
    if turn_of(deal) == 0:
        deal.trick = BIG_SLOT if move == BIG_SLOT else deal.stage
        deal.led[deal.trick] = seat
    takes = strength_of(group) >= strength_needed(tables, deal)
    deal.best, deal.holder = (group if takes else deal.best), (seat if takes else deal.holder)
    deal.pot += units_of(group)
    deal.shown[seat, deal.trick] = group
    deal.log[deal.moves] = slot_of(group)
    deal.moves += 1
    if turn_of(deal) == 0:
        _award_trick(deal)


@inlined
def _award_trick(deal: Record) -> None:
    deal.gains[deal.holder, slot_of(deal.best)] = deal.pot * UNIT + bonus_of(deal.best)
    deal.stage += deal.trick != BIG_SLOT
    deal.big_done += deal.trick == BIG_SLOT
    deal.leader = deal.holder
    deal.best = deal.pot = 0


@inlined
def score_last_trick(tables: Record, deal: Record) -> None:
    """Award the last trick, where nobody has a choice. Only the gains are right afterwards."""
    move = 0 if deal.big_done else BIG_SLOT
    best = holder = pot = 0
    for turn in range(SEATS):
        seat = deal.leader + turn & 3
        group = deal.held[seat, move]
        takes = strength_of(group) + tables.later_wins > strength_of(best)
        best, holder = (group if takes else best), (seat if takes else holder)
        pot += units_of(group)
    deal.gains[holder, slot_of(best)] = pot * UNIT + bonus_of(best)


@inlined
def points_won(deal: Record, seat: int) -> int:
    gains = deal.gains[seat]
    won: int = gains[0] + gains[1] + gains[2] + gains[3]
    return won


@inlined
def score_of(tables: Record, deal: Record, seat: int) -> int:
    won = points_won(deal, seat)
    return won if won else -tables.bust_penalty


@inlined
def side_score(tables: Record, deal: Record, seat: int) -> int:
    partner = score_of(tables, deal, seat ^ 2) if tables.partnership else 0
    return score_of(tables, deal, seat) + partner
