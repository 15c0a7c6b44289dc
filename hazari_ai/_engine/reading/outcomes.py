"""Playing each of the viewer's moves on to the end of deals whose hidden hands are given."""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine import jit
from hazari_ai._engine.dealing import subkey
from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, slot_of
from hazari_ai._engine.playing import players, state
from hazari_ai._engine.playing.playout import Players, play_on
from hazari_ai._engine.playing.stepping import Position, replay
from hazari_ai._engine.reading.likelihood import SCRATCH, TableModel
from hazari_ai._game.cards import SEATS

# One way in which a deal ends after one of the viewer's moves.
OUTCOME = jit.record_type(
    chance=np.float64,  # given the deal and the move
    scores=(np.int16, SEATS),
    trick_points=(np.int16, SLOTS),  # what the viewer's side won in each small trick, and the big
    deal=np.int32,
    move=np.int16,  # an index into the moves that were tried
    takes=np.bool_,  # whether the move took its trick
)
# A deal that is yet to be played on, with the chance of getting there.
_BRANCH = jit.record_type(deal=state.DEAL, chance=np.float64)
_MOST_BRANCHES = SEATS * SLOTS * SLOTS


class Rollouts(NamedTuple):
    """The moves to try, and the deals to try them on."""

    moves: Array
    groups: Array  # [deal, opponent, slot], packed
    hypotheses: Array  # by deal
    # By deal. Where a player chooses by chance, every choice is followed as long as the chance of
    # getting there is above this, and after that one choice is drawn.
    least_chances: Array
    key: int
    reads_later: bool  # whether the viewer will read the hands again, rather than play by habit


def try_moves(model: TableModel, position: Position, rollouts: Rollouts) -> Array:
    """The outcomes of each move on each deal."""
    stack, room = np.zeros(_MOST_BRANCHES, _BRANCH), len(rollouts.groups) * len(rollouts.moves)
    room *= 8  # players who choose by chance give a deal several outcomes
    while True:
        outcomes = np.empty(room, OUTCOME)
        count = _try_on_each(model, position, rollouts, jit.new_record(SCRATCH), stack, outcomes)
        if count <= room:
            return outcomes[:count]
        room = count


@kernel
def _try_on_each(
    model: TableModel,
    position: Position,
    rollouts: Rollouts,
    scratch: Record,
    stack: Array,
    outcomes: Array,
) -> int:
    """Returns how many outcomes there are. Those that do not fit are counted, but not written."""
    tables, count = model.tables, 0
    for number in range(len(rollouts.groups)):
        for slot in range(SLOTS):
            scratch.table[0, slot] = position.groups[0, slot]
            for seat in range(1, SEATS):
                scratch.table[seat, slot] = rollouts.groups[number, seat - 1, slot]
        for at, move in enumerate(rollouts.moves):
            replay(tables, position, scratch.table, stack[0].deal)
            own_slot = slot_of(stack[0].deal.held[0, move])
            state.lay(tables, stack[0].deal, move)
            stack[0].chance, top = 1.0, 0
            while top >= 0:
                top = _play_to_an_end(model, rollouts, number, scratch, stack, top)
                if count < len(outcomes):
                    _write_outcome(tables, stack[top], own_slot, outcomes[count])
                    outcomes[count].deal, outcomes[count].move = number, at
                count, top = count + 1, top - 1
    return count


@inlined
def _play_to_an_end(
    model: TableModel, rollouts: Rollouts, number: int, scratch: Record, stack: Array, top: int
) -> int:
    """Play on until the deal on top of the stack is over, and return the new top."""
    tables, inputs, key = model.tables, scratch.playout.inputs, subkey(rollouts.key, number)
    seated = _players_of(model, rollouts.hypotheses[number])
    while not state.is_over(stack[top].deal):
        deal = stack[top].deal
        player = seated[state.mover(deal)]
        is_steady = player.noise == 0 and player.kind not in (players.RANDOM, players.TABULAR)
        if rollouts.reads_later and _knows_the_cards(tables, deal):
            state.lay(tables, deal, _best_in_hindsight(tables, seated, scratch, deal, ~key))
        elif is_steady or stack[top].chance <= rollouts.least_chances[number]:
            state.lay(tables, deal, players.choose_move(tables, player, deal, key, inputs))
        else:
            top = _branch(tables, player, scratch, stack, top)
    return top


@inlined
def _players_of(model: TableModel, hypothesis: int) -> Players:
    seated, styles, records = model.hypotheses[hypothesis], model.styles, model.players
    return (
        records[styles[seated[0]].player],
        records[styles[seated[1]].player],
        records[styles[seated[2]].player],
        records[styles[seated[3]].player],
    )


@helper
def _branch(tables: Record, player: Record, scratch: Record, stack: Array, top: int) -> int:
    """Replace the top of the stack by a deal for each move that its player may make."""
    parent, chance = scratch.playout, stack[top].chance
    parent.deal = stack[top].deal
    small, big = state.legal_moves(tables, parent.deal)
    players.intended_moves(tables, player, parent.deal, parent.inputs, scratch.chances)
    for at in range(small + big):
        move = at if at < small else BIG_SLOT
        share = (1 - player.noise) * scratch.chances[move] + player.noise / (small + big)
        if share > 0:
            stack[top].deal, stack[top].chance = parent.deal, chance * share
            state.lay(tables, stack[top].deal, move)
            top += 1
    return top - 1


@inlined
def _knows_the_cards(tables: Record, deal: Record) -> bool:
    """Whether this is the viewer's turn with two small groups left and no big one.

    A reading then knows nearly all the cards, so the viewer is taken to lay the better group.
    """
    is_late: bool = deal.stage == 1 and deal.big_done == 1 and tables.free_order == 1
    return is_late and state.mover(deal) == 0


@helper
def _best_in_hindsight(
    tables: Record, seated: Players, scratch: Record, deal: Record, key: int
) -> int:
    best, best_score = 0, 0
    for move in range(2):
        scratch.lookahead.deal = deal
        state.lay(tables, scratch.lookahead.deal, move)
        play_on(tables, seated, scratch.lookahead, key)
        score = state.side_score(tables, scratch.lookahead.deal, jit.as_int(0))
        if move == 0 or score > best_score:
            best, best_score = move, score
    return best


@inlined
def _write_outcome(tables: Record, branch: Record, own_slot: int, out: Record) -> None:
    deal = branch.deal
    out.chance, out.takes = branch.chance, deal.gains[0, own_slot] > 0
    for seat in range(SEATS):
        out.scores[seat] = state.score_of(tables, deal, seat)
    for trick in range(SLOTS):
        out.trick_points[trick] = 0
        for seat in range(0, SEATS, 2 if tables.partnership else SEATS):
            if deal.shown[seat, trick]:
                out.trick_points[trick] += deal.gains[seat, slot_of(deal.shown[seat, trick])]
