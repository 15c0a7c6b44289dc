"""The chance to win a match from the totals after a deal, by playing the match on many times."""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.dealing import draw_below, subkey
from hazari_ai._engine.jit import Array, inlined, kernel
from hazari_ai._game.cards import SEATS

ENDINGS = 16  # of the match, played for each deal
_WIN = 12  # what a win counts, so that two, three or four sides can share it evenly
CERTAIN = ENDINGS * _WIN
_MAX_DEALS = 1000


class MatchState(NamedTuple):
    """A match before a deal, seen from seat 0."""

    totals: Array  # [seat]
    target: int
    partnership: int
    leader_step: int  # how the lead moves from one deal to the next
    later_scores: Array  # [deal, place]: deals of equal players, to draw the later ones from


def match_wins(match: MatchState, scores: Array, leaders: Array, keys: Array) -> Array:
    """For scores [candidate, deal, seat]: seat 0's side's chance, out of CERTAIN."""
    wins = np.empty(scores.shape[:2], np.int64)
    count_wins(match, np.ascontiguousarray(scores, np.int16), leaders, keys, wins)
    return wins


@kernel
def count_wins(match: MatchState, scores: Array, leaders: Array, keys: Array, wins: Array) -> None:
    for candidate in range(len(scores)):
        for number in range(len(keys)):
            wins[candidate, number], scored = 0, scores[candidate, number]
            for ending in range(ENDINGS):
                key = subkey(keys[number], ending)
                wins[candidate, number] += _play_ending(match, scored, leaders[number], key)


@inlined
def _play_ending(match: MatchState, scores: Array, leader: int, key: int) -> int:
    """Play one ending. Equal highest totals share the win, in place of the tie-break."""
    totals = match.totals
    a, b = totals[0] + scores[0], totals[1] + scores[1]
    c, d = totals[2] + scores[2], totals[3] + scores[3]
    for deal in range(_MAX_DEALS):
        sides = (a + c, b + d, a + c, b + d) if match.partnership else (a, b, c, d)
        top = max(sides)
        if top >= match.target:
            tied = (sides[0] == top) + (sides[1] == top) + (sides[2] == top) + (sides[3] == top)
            share: int = (sides[0] == top) * (_WIN << match.partnership) // tied
            return share
        leader = (leader + match.leader_step) % SEATS
        later = match.later_scores[draw_below(key, deal, len(match.later_scores))]
        a, b = a + later[-leader & 3], b + later[1 - leader & 3]
        c, d = c + later[2 - leader & 3], d + later[3 - leader & 3]
    return 0
