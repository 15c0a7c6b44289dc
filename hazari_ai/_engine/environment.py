"""The deals of the environments, which advance by one numbered action at a time.

Compiled strategies move inside the kernel. It stops whenever another seat has a choice to make.
An agent builds its partition card by card, in a BUILDER.
"""

import numpy as np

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
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOTS,
    SMALL_STRENGTHS,
    count_bits,
    lowest_bit,
    slot_of,
    strength_of,
)
from hazari_ai._engine.picks import RANKED_HAND, load_hand, pack_picks, rank_picks
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.players import choose_move
from hazari_ai._engine.tables import FIRST_FOUR, MAX_CARDS, NO_PICK
from hazari_ai._game.cards import SEATS, SMALL
from hazari_ai._game.ranking import CATEGORIES

BY_ACTIONS = -1  # in place of a compiled player
_INDI = CATEGORIES.index("indi")  # the one category below it, low indi, counts as indi too
_MASKED_DRAWS = 128  # where a key's draws for masked actions start, past those of the players

# One deal. Sets of cards are as in SEEN, but seats count from seat 0. The BUILDER of the seat that
# is arranging is kept in an array of its own, because it is large and a GAME is often copied.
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

# A partition that is being built. Its sets have a bit for each position in the sorted hand.
BUILDER = record_type(
    loose=np.int64,  # the cards that are not yet in a group
    open=np.int64,  # the group being built
    picked=np.int64,  # how many cards have been picked
    weakest=np.int64,  # the strength of the weakest finished group, under `big_weakest`
    picks=(np.uint16, SLOTS),  # the finished groups in the order built, and at last the big one
    ranked=RANKED_HAND,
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
def start_deals(tables: Record, games: Array, builders: Array, rows: Array) -> None:
    """Start the deals at these rows, which hold their hands and the compiled players' picks."""
    for at in range(len(rows)):
        game, builder = games[rows[at]], builders[rows[at]]
        for seat in range(SEATS):
            if game.players[seat] != BY_ACTIONS:
                _lock(tables, game, seat, game.picks[seat])
        _start_next_builder(tables, game, builder)


@kernel
def take_actions(
    tables: Record,
    all_indi: bool,
    players: Array,
    games: Array,
    builders: Array,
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
            _pick_card(tables, game, builders[rows[at]], action)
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
    for _ in range(draw_below(game.key, _MASKED_DRAWS + game.steps, count_bits(allowed))):
        allowed &= allowed - 1
    return lowest_bit(allowed)


@helper
def _start_next_builder(tables: Record, game: Record, builder: Record) -> None:
    """Give the turn to the next seat that has no partition. If none is left, start the deal."""
    for place in range(SEATS):
        seat = (game.leader + place) % SEATS
        if not game.cards[seat, 0]:
            _start_builder(tables, builder, game.hands[seat, : tables.cards])
            game.stage, game.turn = ARRANGING, seat
            game.actions = _pickable_cards(tables, builder)
            return
    state.start_deal(tables, game.deal, game.groups, game.leader)
    game.stage = DECLARING


@inlined
def _pick_card(tables: Record, game: Record, builder: Record, card: int) -> None:
    _add_card(tables, builder, card)
    if _is_finished(tables, builder):
        _lock(tables, game, game.turn, builder.picks)
        _start_next_builder(tables, game, builder)
    else:
        game.actions = _pickable_cards(tables, builder)


@helper
def _lock(tables: Record, game: Record, seat: int, picks: Array) -> None:
    hand = game.hands[seat]
    pack_picks(tables, hand, picks, game.groups[seat])
    for slot in range(SLOTS):
        game.cards[seat, slot] = _cards_at(hand, as_int(tables.layout.mask[picks[slot]]))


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


def seen_by(tables: Record, games: Array, builders: Array, seat: int) -> Array:
    """A SEEN for each game, with what this seat knows of it."""
    seen = np.zeros(len(games), SEEN)
    _show_each(tables, games, builders, seat, seen)
    return seen


@kernel
def _show_each(tables: Record, games: Array, builders: Array, seat: int, seen: Array) -> None:
    for row in range(len(games)):
        game, shown = games[row], seen[row]
        is_own_turn = game.turn == seat
        shown.stage = game.stage if is_own_turn else IDLE
        shown.actions = game.actions if is_own_turn else 0
        laid = _show_table(game, seat, shown)
        if game.cards[seat, 0]:
            _show_partition(tables, game, seat, laid, shown)
        elif is_own_turn:
            _show_builder(tables, builders[row], shown)
        else:
            shown.loose = _cards_at(game.hands[seat], as_int(tables.layout.whole))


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


@helper
def _start_builder(tables: Record, builder: Record, hand: Array) -> None:
    load_hand(builder.ranked, hand)
    if tables.big_weakest:
        rank_picks(tables, builder.ranked)
    builder.loose, builder.open, builder.picked = tables.layout.whole, 0, 0
    builder.weakest = SMALL_STRENGTHS
    for slot in range(SLOTS):
        builder.picks[slot] = NO_PICK


@inlined
def _is_finished(tables: Record, builder: Record) -> bool:
    finished: bool = builder.picked == SMALL * tables.smalls
    return finished


@inlined
def _add_card(tables: Record, builder: Record, card: int) -> None:
    for at in range(tables.cards):
        builder.open |= (builder.ranked.cards[at] == card) << at
    builder.loose &= ~builder.open
    builder.picked += 1
    if builder.picked % SMALL == 0:
        builder.picks[builder.picked // SMALL - 1] = tables.layout.pick[builder.open]
        builder.weakest = min(builder.weakest, _strength(tables, builder, builder.open))
        builder.open = 0
    if _is_finished(tables, builder):
        builder.picks[BIG_SLOT] = tables.layout.pick[builder.loose]


@kernel
def show_after_picks(
    tables: Record, builder: Record, hand: Array, cards: Array, seen: Record
) -> None:
    """Show what an agent sees once it has picked these cards from a hand, in this order."""
    _start_builder(tables, builder, hand)
    for at in range(len(cards)):
        _add_card(tables, builder, cards[at])
    _show_builder(tables, builder, seen)
    seen.actions = _pickable_cards(tables, builder)


@helper
def _show_builder(tables: Record, builder: Record, seen: Record) -> None:
    hand = builder.ranked.cards
    seen.loose, seen.open = _cards_at(hand, builder.loose), _cards_at(hand, builder.open)
    for slot in range(SLOTS):
        seen.groups[slot] = _cards_at(hand, as_int(tables.layout.mask[builder.picks[slot]]))


@inlined
def _cards_at(hand: Array, places: int) -> int:
    """The cards at these places of a hand, with a bit for each card of the deck."""
    cards = 0
    while places:
        cards |= 1 << as_int(hand[lowest_bit(places)])
        places &= places - 1
    return cards


@inlined
def _pickable_cards(tables: Record, builder: Record) -> int:
    return _cards_at(builder.ranked.cards, _pickable(tables, builder))


@helper
def _pickable(tables: Record, builder: Record) -> int:
    """The cards that share a small group with the open ones in some valid completion.

    Under `big_weakest`, each big group that the loose cards can make sets a floor for the strength
    of the small groups. Weak big groups are tried first, and the search ends once every loose card
    has been found in one completion.
    """
    loose = as_int(builder.loose)
    if not tables.big_weakest:
        return loose
    found = 0
    for four in range(FIRST_FOUR + tables.layout.fours - 1, FIRST_FOUR - 1, -1):
        big, floor = as_int(tables.layout.mask[four]), as_int(builder.ranked.strength[four])
        if big & ~loose or floor > builder.weakest:
            continue
        untried = loose & ~big & ~found
        while untried:
            card = untried & -untried
            untried ^= card
            if _completes(tables, builder, card, loose ^ big ^ card, floor):
                found |= card
        if found == loose:
            break
    return found


@inlined
def _completes(tables: Record, builder: Record, card: int, free: int, floor: int) -> bool:
    """Whether `card` can join the open group, so that all small groups reach the floor."""
    held, missing = builder.open | card, SMALL - 1 - builder.picked % SMALL
    if missing == 0:
        return _closes(tables, builder, held, free, floor)
    firsts = free
    while firsts:
        first = firsts & -firsts
        firsts ^= first
        if missing == 1 and _closes(tables, builder, held | first, free ^ first, floor):
            return True
        seconds = firsts if missing == 2 else 0
        while seconds:
            pair = first | seconds & -seconds
            seconds &= seconds - 1
            if _closes(tables, builder, held | pair, free ^ pair, floor):
                return True
    return False


@inlined
def _closes(tables: Record, builder: Record, triple: int, rest: int, floor: int) -> bool:
    return _strength(tables, builder, triple) >= floor and _splits(tables, builder, rest, floor)


@helper
def _splits(tables: Record, builder: Record, cards: int, floor: int) -> bool:
    """Whether these cards, none, three or six, make small groups that reach the floor."""
    lowest = cards & -cards
    seconds = cards ^ lowest
    while seconds:
        pair = lowest | seconds & -seconds
        seconds = thirds = seconds & seconds - 1
        while thirds:
            triple = pair | thirds & -thirds
            thirds &= thirds - 1
            if _strength(tables, builder, triple) >= floor and (
                triple == cards or _strength(tables, builder, cards ^ triple) >= floor
            ):
                return True
    return cards == 0


@inlined
def _strength(tables: Record, builder: Record, triple: int) -> int:
    return as_int(builder.ranked.strength[tables.layout.pick[triple]])
