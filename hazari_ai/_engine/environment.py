"""Many deals that each wait on an agent in seat 0, who plays against compiled strategies.

A deal is a GAME, which holds every hand, and a SEEN, which holds what its agent has been shown.
Each action is played on until the agent has another choice, or the deal is over.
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
)
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, TROY_FLAG, slot_of, strength_of
from hazari_ai._engine.picks import pack_picks
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.players import PLAYER_INPUTS, choose_move
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import ALL_INDI_SCORE
from hazari_ai._game.ranking import CATEGORIES

AGENT = 0
_INDI = CATEGORIES.index("indi")  # the one kind below it is an indi too
_MASKED_DRAWS = 128  # where a key's draws for masked actions start, past those of the players

GAME = record_type(
    key=np.int64,
    steps=np.int64,  # the agent's actions in this deal
    players=(np.int64, SEATS),  # which player's record each seat uses
    groups=(np.int32, (SEATS, SLOTS)),  # packed
    cards=(np.int64, (SEATS, SLOTS)),  # the same groups, as in SEEN
    scores=(np.int32, SEATS),  # once the deal is over
    troys=(np.int32, SEATS),
    deal=state.DEAL,
    draft=drafts.DRAFT,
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
def start_deals(
    tables: Record, games: Array, seen: Array, rows: Array, hands: Array, picks: Array
) -> None:
    """Seat `hands[deal, seat]` at these rows. The bots have chosen `picks[deal, seat]`."""
    for at in range(len(rows)):
        game = games[rows[at]]
        for seat in range(AGENT + 1, SEATS):
            _lock(tables, game, seat, hands[at, seat], picks[at, seat])
        game.steps = 0
        drafts.start_draft(tables, game.draft, hands[at, AGENT])
        _show_draft(tables, game.draft, seen[rows[at]])


def take_actions(
    tables: Record, all_indi: bool, players: Array, games: Array, seen: Array, actions: Array
) -> Array:
    """Act in each deal that is not over. Returns which actions were masked, and so replaced."""
    masked, inputs = np.zeros(len(games), np.bool_), np.empty(PLAYER_INPUTS, np.int32)
    _take_each(tables, all_indi, players, games, seen, actions, inputs, masked)
    return masked


@kernel
def _take_each(
    tables: Record,
    all_indi: bool,
    players: Array,
    games: Array,
    seen: Array,
    actions: Array,
    inputs: Array,
    masked: Array,
) -> None:
    for row in range(len(games)):
        game, shown = games[row], seen[row]
        if shown.stage == IDLE:
            continue
        masked[row] = not shown.actions >> actions[row] & 1
        action = _any_action(game, shown.actions) if masked[row] else actions[row]
        game.steps += 1
        _take(tables, all_indi, game, shown, action)
        if shown.stage == LAYING:
            _play_on(tables, players, game, shown, inputs)


@inlined
def _any_action(game: Record, allowed: int) -> int:
    count, left = 0, allowed
    while left:
        count, left = count + 1, left & left - 1
    for _ in range(draw_below(game.key, _MASKED_DRAWS + game.steps, count)):
        allowed &= allowed - 1
    return lowest_bit(allowed)


@inlined
def _take(tables: Record, all_indi: bool, game: Record, seen: Record, action: int) -> None:
    if seen.stage == ARRANGING:
        drafts.pick_card(tables, game.draft, action)
        if drafts.is_finished(tables, game.draft):
            _lock_draft(tables, all_indi, game, seen)
        else:
            _show_draft(tables, game.draft, seen)
    elif seen.stage == DECLARING:
        seen.declared[AGENT], seen.stage = action == DECLARE, LAYING
    else:
        _lay(tables, game, seen, _move_for(game.deal, action - LAY))


@helper
def _show_draft(tables: Record, draft: Record, seen: Record) -> None:
    hand = draft.ranked.cards
    seen.stage, seen.actions = ARRANGING, _cards_at(hand, drafts.pickable(tables, draft))
    seen.loose, seen.open = _cards_at(hand, draft.loose), _cards_at(hand, draft.open)
    for slot in range(SLOTS):
        seen.groups[slot] = _cards_at(hand, as_int(tables.layout.mask[draft.picks[slot]]))


@inlined
def _cards_at(hand: Array, places: int) -> int:
    cards = 0
    while places:
        cards |= 1 << as_int(hand[lowest_bit(places)])
        places &= places - 1
    return cards


@helper
def _lock(tables: Record, game: Record, seat: int, hand: Array, picks: Array) -> None:
    pack_picks(tables, hand, picks, game.groups[seat])
    for slot in range(SLOTS):
        game.cards[seat, slot] = _cards_at(hand, as_int(tables.layout.mask[picks[slot]]))


@inlined
def _lock_draft(tables: Record, all_indi: bool, game: Record, seen: Record) -> None:
    _lock(tables, game, AGENT, game.draft.ranked.cards, game.draft.picks)
    state.start_deal(tables, game.deal, game.groups, seen.leader)
    seen.stage, seen.loose, seen.open = LAYING, 0, 0
    for slot in range(SLOTS):
        seen.groups[slot] = game.cards[AGENT, slot]
    # Compiled strategies never declare, so only the agent is asked.
    if all_indi and _is_all_indi(tables, game.groups[AGENT]):
        seen.stage, seen.actions = DECLARING, 1 << DECLINE | 1 << DECLARE


@inlined
def _is_all_indi(tables: Record, groups: Array) -> bool:
    best_small, big = strength_of(groups[0]), strength_of(groups[BIG_SLOT])
    is_all: bool = tables.small_kind[best_small] <= _INDI and tables.big_kind[big] <= _INDI
    return is_all


@inlined
def _move_for(deal: Record, slot: int) -> int:
    """The small groups close up as they are laid, while actions keep their slots."""
    for move in range(BIG_SLOT - deal.stage):
        if slot_of(deal.held[AGENT, move]) == slot:
            return move
    return BIG_SLOT


@helper
def _play_on(tables: Record, players: Array, game: Record, seen: Record, inputs: Array) -> None:
    """Lay the bots' groups, and the agent's where it has no choice."""
    deal = game.deal
    while not state.is_over(deal):
        seat = state.mover(deal)
        small, big = state.legal_moves(tables, deal)
        if seat == AGENT and small + big > 1:
            _offer_moves(tables, deal, seen, small, big)
            return
        move = choose_move(tables, players[game.players[seat]], deal, game.key, inputs)
        _lay(tables, game, seen, move)
    seen.stage, seen.actions = IDLE, 0
    _score(tables, game, seen)


@inlined
def _offer_moves(tables: Record, deal: Record, seen: Record, small: int, big: bool) -> None:
    seen.actions = big << LAY + BIG_SLOT
    needed = state.strength_needed(tables, deal)
    for move in range(small):
        group = deal.held[AGENT, move]
        seen.actions |= 1 << LAY + slot_of(group)
        seen.would_take[slot_of(group)] = state.turn_of(deal) > 0 and strength_of(group) >= needed


@helper
def _lay(tables: Record, game: Record, seen: Record, move: int) -> None:
    deal = game.deal
    seat, number = state.mover(deal), deal.moves
    state.lay(tables, deal, move)
    seen.laid[number] = game.cards[seat, deal.log[number]]
    if state.turn_of(deal) == 0:
        seen.winners[number // SEATS] = deal.leader
    if seat == AGENT:
        seen.groups[deal.log[number]] = 0
        for slot in range(SLOTS):
            seen.would_take[slot] = 0


@inlined
def _score(tables: Record, game: Record, seen: Record) -> None:
    for seat in range(SEATS):
        score = state.score_of(tables, game.deal, seat)
        game.scores[seat], game.troys[seat] = (ALL_INDI_SCORE if seen.declared[seat] else score), 0
        for slot in range(SLOTS):
            took = game.deal.gains[seat, slot] > 0
            game.troys[seat] += took and game.groups[seat, slot] & TROY_FLAG > 0
