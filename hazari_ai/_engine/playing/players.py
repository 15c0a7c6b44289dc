"""Compiled players: each chooses a move from its own groups and what has been laid."""

import numpy as np

from hazari_ai._engine.dealing import draw_below, draw_fraction
from hazari_ai._engine.jit import Array, Record, as_index, helper, inlined, record_type
from hazari_ai._engine.network import (
    LANES,
    QUANTILES,
    ROW,
    Lanes,
    add_inputs,
    add_whole_inputs,
    offsets,
    read_output,
    zeros,
)
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, strength_of, units_of
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.state import mover, turn_of

STRONGEST_FIRST, THRIFTY, RANDOM, LEARNT, RULE_OF_THUMB, TABULAR = range(6)
_LARGEST_POT = 18  # units in three small groups
_NOISE_DRAWS = 64  # where a key's draws for noise start, past the one for each move

# The learnt player has a network for each situation with a choice: by the small tricks played,
# whether the big one is, and the turn in the trick. The last is the lead with two groups left.
SITUATIONS = 2 * 2 * 4 + 1
FINE, COARSE = 16, 8  # intervals between the knots of a quantile's piecewise-linear effect
(
    HELD_INPUT,  # the quantiles of the mover's four groups
    BEST_INPUT,  # that of the group that holds the trick
    SHOWN_INPUT,  # those of each other seat's groups in two small tricks and the big one
    OWN_SHOWN_INPUT,  # that of the mover's group in the first small trick
    POT_INPUT,  # the card points in the trick
    UNIT_INPUT,  # the card points of the mover's small groups
    ABLE_INPUT,  # how many of the mover's groups could take the trick
    FLAG_INPUT,  # whether the partner holds the trick, and whether a bust still threatens
    LED_INPUT,  # who led the first two small tricks
    PLAYER_INPUTS,
) = offsets(SLOTS, 1, 3 * 3, 1, 1, BIG_SLOT, 1, 1, 2)
FINE_INPUTS, COARSE_INPUTS = SHOWN_INPUT, POT_INPUT - SHOWN_INPUT
# Where the inputs have their rows among one situation's weights. MOVE_ROWS are the outputs, by how
# many groups could take the trick and by move.
FINE_ROWS, COARSE_ROWS, UNIT_ROWS, POT_ROWS, ABLE_ROWS, FLAG_ROWS, LED_ROWS, MOVE_ROWS = offsets(
    FINE_INPUTS * (FINE + 1), COARSE_INPUTS * (COARSE + 1), 3 * 7, 2, 4, 4, 8
)
SITUATION_ROWS = MOVE_ROWS + 4 * SLOTS
PLAYER_ROWS = SITUATIONS * SITUATION_ROWS

# A tabular player's chances, indexed by its small groups left, whether it may lay the big one, its
# turn in the trick, how many of its groups would take the trick, and the move.
POLICY_SHAPE = (SLOTS, 2, 4, SLOTS, SLOTS)

PLAYER = record_type(
    weights=(np.int16, (PLAYER_ROWS, LANES)),
    kind=np.int64,
    noise=np.float64,  # the share of its moves that it makes at random
    quantiles=QUANTILES,
    policy=(np.float32, POLICY_SHAPE),
)


@inlined
def choose_move(tables: Record, player: Record, deal: Record, key: int, inputs: Array) -> int:
    errs = player.noise > 0 and draw_fraction(key, _NOISE_DRAWS + deal.moves) < player.noise
    return move_of_kind(tables, player, RANDOM if errs else player.kind, deal, key, inputs)


@inlined
def move_of_kind(
    tables: Record, player: Record, kind: int, deal: Record, key: int, inputs: Array
) -> int:
    small, big = state.legal_moves(tables, deal)
    if small + big == 1:
        return 0 if small else BIG_SLOT
    if kind == LEARNT:
        if is_obvious(tables, deal, small):
            return small - 1
        return _best_move(tables, player, deal, small, big, inputs)
    if kind == STRONGEST_FIRST:
        return 0
    if kind == RANDOM:
        move: int = draw_below(key, deal.moves, small + big)
        return move if move < small else BIG_SLOT
    if kind == TABULAR:
        return _drawn_move(tables, player, deal, small, big, key)
    if turn_of(deal):
        able = state.small_groups_able(tables, deal)
        return (able if able else small) - 1
    if kind == THRIFTY:
        return 0
    return BIG_SLOT if big else small - 1


@helper
def intended_moves(tables: Record, player: Record, deal: Record, inputs: Array, out: Array) -> None:
    """Write the chance of each move, when the player does not err."""
    small, big = state.legal_moves(tables, deal)
    able = state.small_groups_able(tables, deal)
    by_chance = small + big > 1 and player.kind in (RANDOM, TABULAR)
    usual = -1 if by_chance else move_of_kind(tables, player, player.kind, deal, deal.moves, inputs)
    for move in range(SLOTS):
        out[move] = move == usual
        if by_chance and player.kind == TABULAR:
            out[move] = player.policy[small, int(big), turn_of(deal), able, move]
        elif by_chance:
            out[move] = (big if move == BIG_SLOT else move < small) / (small + big)


@helper
def _drawn_move(
    tables: Record, player: Record, deal: Record, small: int, big: bool, key: int
) -> int:
    chances = player.policy[small, int(big), turn_of(deal), state.small_groups_able(tables, deal)]
    left = draw_fraction(key, deal.moves)
    for move in range(small):
        left -= chances[move]
        if left < 0:
            return move
    return BIG_SLOT if big else small - 1


@inlined
def is_obvious(tables: Record, deal: Record, small: int) -> bool:
    """Whether a follower should lay its weakest group, because no other would do more."""
    held, needed = deal.held[mover(deal)], state.strength_needed(tables, deal)
    cannot_take = strength_of(held[0]) < needed
    is_won = (strength_of(held[as_index(small - 1)]) >= needed) | _partner_holds(tables, deal)
    return cannot_take | (turn_of(deal) == 3) & is_won


@inlined
def hidden_layer(player: Record, inputs: Array) -> Lanes:
    hidden = add_inputs(zeros(), player.weights, inputs, 0, UNIT_INPUT)
    return add_whole_inputs(hidden, player.weights, inputs, UNIT_INPUT, PLAYER_INPUTS)


@helper
def _best_move(
    tables: Record, player: Record, deal: Record, small: int, big: bool, inputs: Array
) -> int:
    first_output = encode_turn(tables, player, deal, inputs)
    hidden = hidden_layer(player, inputs)
    best, best_value = 0, read_output(hidden, player.weights, first_output)
    for at in range(1, small + big):
        move = at if at < small else BIG_SLOT
        value = read_output(hidden, player.weights, first_output + move)
        best, best_value = (move if value > best_value else best), max(value, best_value)
    return best


@inlined
def _partner_holds(tables: Record, deal: Record) -> bool:
    holds: bool = (tables.partnership == 1) & (turn_of(deal) > 0) & (deal.holder == mover(deal) ^ 2)
    return holds


@inlined
def _input(quantiles: Array, group: int, first_row: int, knots: int) -> int:
    """The input for a group: its quantile, scaled to a place among `knots` + 1 rows."""
    coordinate: int = first_row * ROW + quantiles[as_index(strength_of(group))] * knots
    return coordinate


@inlined
def encode_turn(tables: Record, player: Record, deal: Record, inputs: Array) -> int:
    """Fill the network's inputs, and return the output row of move 0."""
    seat, small, big = mover(deal), player.quantiles.small, player.quantiles.big
    base = ((deal.stage * 2 + deal.big_done) * 4 + turn_of(deal)) * SITUATION_ROWS
    held, fine, coarse = deal.held[seat], base + FINE_ROWS, base + COARSE_ROWS
    for at in range(BIG_SLOT):
        inputs[HELD_INPUT + at] = _input(small, held[at], fine + at * (FINE + 1), FINE)
        inputs[UNIT_INPUT + at] = (base + UNIT_ROWS + 7 * at + units_of(held[at])) * ROW
    inputs[HELD_INPUT + BIG_SLOT] = _input(big, held[BIG_SLOT], fine + BIG_SLOT * (FINE + 1), FINE)
    inputs[BEST_INPUT] = _input(small, deal.best, fine + BEST_INPUT * (FINE + 1), FINE)
    for other in range(3):
        shown, row = deal.shown[seat + 1 + other & 3], coarse + 3 * other * (COARSE + 1)
        first = SHOWN_INPUT + 3 * other
        inputs[first] = _input(small, shown[0], row, COARSE)
        inputs[first + 1] = _input(small, shown[1], row + COARSE + 1, COARSE)
        inputs[first + 2] = _input(big, shown[BIG_SLOT], row + 2 * (COARSE + 1), COARSE)
    inputs[OWN_SHOWN_INPUT] = _input(small, deal.shown[seat, 0], coarse + 9 * (COARSE + 1), COARSE)
    able = state.small_groups_able(tables, deal)
    bust_threatens = tables.bust_penalty > 0 and state.points_won(deal, seat) == 0
    inputs[POT_INPUT] = (base + POT_ROWS) * ROW + deal.pot * (ROW // _LARGEST_POT)
    inputs[ABLE_INPUT] = (base + ABLE_ROWS + able) * ROW
    inputs[FLAG_INPUT] = (
        base + FLAG_ROWS + 2 * _partner_holds(tables, deal) + bust_threatens
    ) * ROW
    for trick in range(2):
        leader = deal.led[trick] - seat & 3 if BIG_SLOT - tables.smalls <= trick < deal.stage else 0
        inputs[LED_INPUT + trick] = (base + LED_ROWS + 4 * trick + leader) * ROW
    first_output: int = base + MOVE_ROWS + able * SLOTS
    return first_output
