"""The deals of the environments, which advance by one numbered action at a time.

Compiled strategies move inside the kernel. It stops whenever another seat has a choice to make.
"""

import numpy as np

from hazari_ai._engine import drafts
from hazari_ai._engine.bits import lowest_bit
from hazari_ai._engine.dealing import draw_below, subkey, subkeys
from hazari_ai._engine.jit import Array, Record, as_int, helper, inlined, kernel, record_type
from hazari_ai._engine.observations import (
    ARRANGING,
    DECLARE,
    DECLARING,
    DECLINE,
    IDLE,
    LAY,
    LAYING,
    SEEN,
    TRICKS,
)
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, slot_of, strength_of
from hazari_ai._engine.picks import pack_picks
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.players import choose_move
from hazari_ai._engine.tables import MAX_CARDS
from hazari_ai._game.cards import SEATS
from hazari_ai._game.ranking import CATEGORIES

BY_ACTIONS = -1  # in place of a compiled player
_INDI = CATEGORIES.index("indi")  # the one category below it, low indi, counts as indi too
_MASKED_DRAWS = 128  # where a key's draws for masked actions start, past those of the players

# One deal. Sets of cards are as in SEEN, but seats count from seat 0. The DRAFT of the seat that is
# arranging is kept in an array of its own, because it is large and a GAME is often copied.
GAME = record_type(
    key=np.int64,
    steps=np.int64,  # how many actions have been taken
    players=(np.int64, SEATS),  # each seat's index among the compiled players, or BY_ACTIONS
    leader=np.int64,  # of the first trick
    totals=(np.int64, SEATS),  # before this deal
    hands=(np.uint8, (SEATS, MAX_CARDS)),
    picks=(np.uint16, (SEATS, SLOTS)),
    groups=(np.int32, (SEATS, SLOTS)),  # packed
    cards=(np.int64, (SEATS, SLOTS)),  # the same groups as sets of cards, or 0 until they are made
    declared=(np.uint8, SEATS),
    declined=(np.uint8, SEATS),
    laid=(np.int64, TRICKS * SEATS),
    winners=(np.int64, TRICKS),
    stage=np.int64,  # IDLE once the deal is over
    turn=np.int64,  # the seat that is to act
    actions=np.int64,  # a bit for each action that it may take
    deal=state.DEAL,
)


def keys_by_seed(seeds: Array, purpose: str, numbers: Array) -> Array:
    """What `deal_keys` gives, for deals that each have a seed of their own."""
    keys = subkeys(seeds, purpose)
    _number_keys(keys, numbers)
    return keys


@kernel
def _number_keys(keys: Array, numbers: Array) -> None:
    for at in range(len(keys)):
        keys[at] = subkey(keys[at], numbers[at] - 1)


@kernel
def start_deals(tables: Record, games: Array, all_drafts: Array, rows: Array) -> None:
    """Start the deals at these rows, which hold their hands and the compiled players' picks."""
    for at in range(len(rows)):
        game, draft = games[rows[at]], all_drafts[rows[at]]
        for seat in range(SEATS):
            if game.players[seat] != BY_ACTIONS:
                _lock(tables, game, seat, game.picks[seat])
        _start_next_draft(tables, game, draft)


@kernel
def take_actions(
    tables: Record,
    all_indi: bool,
    players: Array,
    games: Array,
    all_drafts: Array,
    rows: Array,
    actions: Array,
    inputs: Array,
) -> None:
    """Take an action in the deal at each row. A random legal one replaces one that is masked."""
    for at in range(len(rows)):
        game = games[rows[at]]
        action = actions[at] if game.actions >> actions[at] & 1 else _random_action(game)
        game.steps += 1
        if game.stage == ARRANGING:
            _pick_card(tables, game, all_drafts[rows[at]], action)
        elif game.stage == DECLARING:
            game.declared[game.turn] = action == DECLARE
            game.declined[game.turn] = action == DECLINE
        else:
            _lay(tables, game, _move_for(game.deal, action - LAY))
        if game.stage == DECLARING:
            _offer_all_indi(tables, all_indi, game)
        if game.stage == LAYING:
            _play_on(tables, players, game, inputs)


@inlined
def _random_action(game: Record) -> int:
    allowed = as_int(game.actions)
    count, left = 0, allowed
    while left:
        count, left = count + 1, left & left - 1
    for _ in range(draw_below(game.key, _MASKED_DRAWS + game.steps, count)):
        allowed &= allowed - 1
    return lowest_bit(allowed)


@helper
def _start_next_draft(tables: Record, game: Record, draft: Record) -> None:
    """Give the turn to the next seat that has no partition. If none is left, start the deal."""
    for place in range(SEATS):
        seat = (game.leader + place) % SEATS
        if not game.cards[seat, 0]:
            drafts.start_draft(tables, draft, game.hands[seat, : tables.cards])
            game.stage, game.turn = ARRANGING, seat
            game.actions = drafts.pickable_cards(tables, draft)
            return
    state.start_deal(tables, game.deal, game.groups, game.leader)
    game.stage = DECLARING


@inlined
def _pick_card(tables: Record, game: Record, draft: Record, card: int) -> None:
    drafts.pick_card(tables, draft, card)
    if drafts.is_finished(tables, draft):
        _lock(tables, game, game.turn, draft.picks)
        _start_next_draft(tables, game, draft)
    else:
        game.actions = drafts.pickable_cards(tables, draft)


@helper
def _lock(tables: Record, game: Record, seat: int, picks: Array) -> None:
    hand = game.hands[seat]
    pack_picks(tables, hand, picks, game.groups[seat])
    for slot in range(SLOTS):
        game.cards[seat, slot] = drafts.cards_at(hand, as_int(tables.layout.mask[picks[slot]]))


@inlined
def _offer_all_indi(tables: Record, all_indi: bool, game: Record) -> None:
    """Give the turn to the next seat that may declare. Compiled strategies never declare."""
    for place in range(SEATS if all_indi else 0):
        seat = (game.leader + place) % SEATS
        has_answered = game.declared[seat] or game.declined[seat]
        is_asked = game.players[seat] == BY_ACTIONS and not has_answered
        if is_asked and _is_all_indi(tables, game.groups[seat]):
            game.turn, game.actions = seat, (1 << DECLINE) | (1 << DECLARE)
            return
    game.stage = LAYING


@inlined
def _is_all_indi(tables: Record, groups: Array) -> bool:
    best_small, big = strength_of(groups[0]), strength_of(groups[BIG_SLOT])
    is_all: bool = tables.small_kind[best_small] <= _INDI and tables.big_kind[big] <= _INDI
    return is_all


@inlined
def _move_for(deal: Record, slot: int) -> int:
    """The move that lays the group of this slot. Moves count only the small groups in hand."""
    for move in range(BIG_SLOT - deal.stage):
        if slot_of(deal.held[state.mover(deal), move]) == slot:
            return move
    return BIG_SLOT


@helper
def _play_on(tables: Record, players: Array, game: Record, inputs: Array) -> None:
    """Lay the groups of compiled players, and any group that is its player's only choice."""
    deal = game.deal
    while not state.is_over(deal):
        seat = state.mover(deal)
        small, big = state.legal_moves(tables, deal)
        if small + big == 1:
            move = 0 if small else BIG_SLOT
        elif game.players[seat] != BY_ACTIONS:
            move = choose_move(tables, players[game.players[seat]], deal, game.key, inputs)
        else:
            game.turn, game.actions = seat, big << (LAY + BIG_SLOT)
            for move in range(small):
                game.actions |= 1 << (LAY + slot_of(deal.held[seat, move]))
            return
        _lay(tables, game, move)
    game.stage, game.actions = IDLE, 0


@helper
def _lay(tables: Record, game: Record, move: int) -> None:
    deal = game.deal
    seat, number = state.mover(deal), deal.moves
    state.lay(tables, deal, move)
    game.laid[number] = game.cards[seat, deal.log[number]]
    if state.turn_of(deal) == 0:
        game.winners[number // SEATS] = deal.leader


def seen_by(tables: Record, games: Array, all_drafts: Array, seat: int) -> Array:
    """A SEEN for each game, with what this seat knows of it."""
    seen = np.zeros(len(games), SEEN)
    _show_each(tables, games, all_drafts, seat, seen)
    return seen


@kernel
def _show_each(tables: Record, games: Array, all_drafts: Array, seat: int, seen: Array) -> None:
    for row in range(len(games)):
        game, shown = games[row], seen[row]
        is_own_turn = game.turn == seat
        shown.stage = game.stage if is_own_turn else IDLE
        shown.actions = game.actions if is_own_turn else 0
        laid = _show_table(game, seat, shown)
        if game.cards[seat, 0]:
            _show_partition(tables, game, seat, laid, shown)
        elif is_own_turn:
            drafts.show_draft(tables, all_drafts[row], shown)
        else:
            shown.loose = drafts.cards_at(game.hands[seat], as_int(tables.layout.whole))


@inlined
def _show_table(game: Record, seat: int, seen: Record) -> int:
    """Show what is open to all, and return the set of all the cards laid."""
    seen.leader = (game.leader - seat) % SEATS
    for other in range(SEATS):
        seen.totals[other] = game.totals[(seat + other) % SEATS]
        seen.declared[other] = game.declared[(seat + other) % SEATS]
    for trick in range(TRICKS):
        seen.winners[trick] = (game.winners[trick] - seat) % SEATS
    laid = 0
    for number in range(TRICKS * SEATS):
        seen.laid[number] = game.laid[number]
        laid |= game.laid[number]
    return laid


@inlined
def _show_partition(tables: Record, game: Record, seat: int, laid: int, seen: Record) -> None:
    for slot in range(SLOTS):
        seen.groups[slot] = game.cards[seat, slot] & ~laid
    # Nobody has a choice in the big trick, so a trick under way is always one of small groups.
    if game.stage == LAYING and state.turn_of(game.deal) > 0:
        needed = state.strength_needed(tables, game.deal)
        for slot in range(BIG_SLOT):
            takes = strength_of(game.groups[seat, slot]) >= needed
            seen.would_take[slot] = takes and seen.groups[slot] != 0
