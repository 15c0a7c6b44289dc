"""The general compiled playout: any compiled players, under any rules."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hazari_ai._engine import jit
from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, strength_of, units_of
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.players import PLAYER_INPUTS, choose_move
from hazari_ai._engine.playing.state import lay, mover, start_deal
from hazari_ai._game.cards import SEATS

Players = tuple[Record, ...]  # one a seat

PLAYOUT = jit.record_type(deal=state.DEAL, inputs=(np.int32, PLAYER_INPUTS))

# The opponents' recent moves, by a hash of what seat 0 had laid by then and of the move's number.
_MEMORY_BITS = 12
MOVE_MEMORY = jit.record_type(
    histories=(np.int64, 1 << _MEMORY_BITS),
    deals=(np.int32, 1 << _MEMORY_BITS),  # counted from 1
    moves=(np.uint8, 1 << _MEMORY_BITS),
)


@dataclass(frozen=True)
class PlayedDeals:
    groups: Array  # [deal, seat, slot], packed
    scores: Array  # [deal, seat]
    gains: Array  # [deal, seat, slot]: what that group won, or 0
    log: Array  # [deal, move]: the partition slot of each group laid, in order


def play_deals(
    tables: Record, players: Players, groups: Array, leaders: Array, keys: Array
) -> PlayedDeals:
    """Play deals whose partitions are `groups[deal, seat, slot]`."""
    count = len(groups)
    played = PlayedDeals(
        np.ascontiguousarray(groups, np.int32),
        np.empty((count, SEATS), np.int32),
        np.empty((count, SEATS, SLOTS), np.int32),
        np.empty((count, SEATS * (tables["smalls"] + 1)), np.uint8),
    )
    leaders, keys = np.ascontiguousarray(leaders, np.int64), np.ascontiguousarray(keys, np.int64)
    out = (played.scores, played.gains, played.log)
    play_each(tables, players, jit.new_record(PLAYOUT), played.groups, leaders, keys, out)
    return played


class Dealt(NamedTuple):
    groups: Array  # [deal, seat, slot], packed
    seated: Array  # [deal, seat]: an index into an array of players
    leaders: Array
    keys: Array


def play_candidates(
    tables: Record, players: Array, own: Array, dealt: Dealt
) -> tuple[Array, Array]:
    """Play each of `own[candidate, slot]` in seat 0 of each deal.

    Returns scores [candidate, deal, seat], and seat 0's gains [candidate, deal, slot].
    """
    scores, gains = np.empty((2, len(own), len(dealt.keys), SEATS), np.int16)
    playout, memory = jit.new_record(PLAYOUT), jit.new_record(MOVE_MEMORY)
    play_in_seat_0(tables, players, playout, memory, own, dealt, (scores, gains))
    return scores, gains


@helper
def play_on(tables: Record, players: Players, playout: Record, key: int) -> None:
    """Play from the deal's present state to its end."""
    deal = playout.deal
    while not state.is_over(deal):
        lay(tables, deal, choose_move(tables, players[mover(deal)], deal, key, playout.inputs))


@kernel
def play_each(
    tables: Record,
    players: Players,
    playout: Record,
    groups: Array,
    leaders: Array,
    keys: Array,
    out: tuple[Array, Array, Array],
) -> None:
    scores, gains, log = out
    deal = playout.deal
    for number in range(len(groups)):
        start_deal(tables, deal, groups[number], leaders[number])
        play_on(tables, players, playout, keys[number])
        for seat in range(SEATS):
            scores[number, seat] = state.score_of(tables, deal, seat)
            for slot in range(SLOTS):
                gains[number, seat, slot] = deal.gains[seat, slot]
        for move in range(deal.moves):
            log[number, move] = deal.log[move]


@kernel
def play_in_seat_0(
    tables: Record,
    players: Array,
    playout: Record,
    memory: Record,
    own: Array,
    dealt: Dealt,
    out: tuple[Array, Array],
) -> None:
    scores, gains = out
    deal = playout.deal
    # Candidates are the inner loop: on one deal they play alike, which helps branch prediction.
    for number in range(len(dealt.keys)):
        styles, key = dealt.seated[number], dealt.keys[number]
        seated = (players[styles[0]], players[styles[1]], players[styles[2]], players[styles[3]])
        for candidate in range(len(own)):
            start_deal(tables, deal, dealt.groups[number], dealt.leaders[number])
            state.seat_partition(deal, 0, own[candidate])
            _play_from_memory(tables, seated, playout, memory, number + 1, key)
            for at in range(SEATS):
                scores[candidate, number, at] = state.score_of(tables, deal, at)
                gains[candidate, number, at] = deal.gains[0, at]


@inlined
def _play_from_memory(
    tables: Record, players: Players, playout: Record, memory: Record, number: int, key: int
) -> None:
    """As `play_on`, but the opponents repeat what they did when seat 0 last laid the same groups.

    They see nothing else of seat 0's partition, so on one deal those groups settle their moves.
    """
    deal, laid = playout.deal, 0
    while deal.stage + deal.big_done < SLOTS - 1:
        seat, history = mover(deal), laid << 4 | deal.moves
        # The product overflows, which the compiler allows only for unsigned numbers.
        hashed = np.uint64(history) * np.uint64(0x2545F4914F6CDD1D)
        cell = jit.as_index(hashed >> np.uint64(64 - _MEMORY_BITS))
        if seat and memory.histories[cell] == history and memory.deals[cell] == number:
            move = jit.as_int(memory.moves[cell])
        else:
            move = choose_move(tables, players[seat], deal, key, playout.inputs)
        if seat:
            memory.histories[cell], memory.deals[cell], memory.moves[cell] = history, number, move
        else:
            group = deal.held[0, move]
            laid = laid << 19 | strength_of(group) << 5 | units_of(group) << 1 | (move == BIG_SLOT)
        lay(tables, deal, move)
    state.score_last_trick(tables, deal)
