"""What changes when all four players read the hidden hands?

Four `equilibrium` arrange, in free order, and know that they do.

Readers are slow, so their play is also imitated by players who see every card, from the second
small trick on or from the first. Real readers know much in the second, and less in the first.

- **By seat:** each deal is laid by the network, and then by four readers with `expert`'s samples,
  or by four who see the cards. Each deal is one observation.
- **The best partition:** each hand's five best ideas are played with open cards on fresh deals. One
  half of those deals picks an idea, and the other measures what it gains over the idea that it
  picks when the network lays. Each hand is one observation.
"""

from functools import partial

import numba
import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import self_play
from experiments.by_turn import EQUILIBRIUM, EXPERT_SAMPLES, FREE, Deals, replayed
from experiments.common import Experiment, crossed, interval, run, with_margin
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.dealing import deal_hands, deal_keys
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.playing import players, state
from hazari_ai._engine.playing.playout import PLAYOUT
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._reading.best_move import choose_move

DEPTH = 17  # positions in a deal: the first, and one after each group
NEVER = 4  # as the small trick from which the cards are open
OPEN_FROM = {"the second small trick": 1, "the first small trick": 0}


def gains_by_place(deals: Deals, samples: int, number: int) -> list[int]:
    def read(view: hz.View) -> hz.Group:
        situation = Situation(view.hand, FREE, (EQUILIBRIUM,) * 3, EQUILIBRIUM.player)
        return choose_move(
            view, situation, samples, Run(16 * number + 4 * view.seat + len(view.tricks))
        )

    deal = deals.deal(number)
    return np.roll(np.subtract(replayed(deal, read), deal.scores), -deal.leader).tolist()


def by_seat(experiment: Experiment) -> None:
    deals = Deals("equilibrium", experiment.count(500, 2), experiment.seed)
    work = partial(gains_by_place, deals, experiment.size(EXPERT_SAMPLES, 16))
    gains = {"read": experiment.map(work, deals.numbers)}
    groups = self_play(FREE, "equilibrium", experiment.count(100_000, 8), experiment.seed)[3]
    leaders = np.zeros(len(groups), np.int64)
    usual = open_scores(groups, leaders, NEVER)
    for name, open_from in OPEN_FROM.items():
        gains[f"see the cards from {name}"] = open_scores(groups, leaders, open_from) - usual
    frame = pd.DataFrame(
        {"all_four": name, "place": place, "deals": len(own)} | interval("gain", own)
        for name, by_deal in gains.items()
        for place, own in enumerate(np.transpose(by_deal), 1)
    )
    experiment.say(
        "What each place in the first trick gains over the network's play, in points a deal. "
        f"Readers play {len(deals.numbers):,} deals, and the others {len(groups):,}."
    )
    experiment.table("seats", frame, crossed(frame, "all_four", "place", "gain"))


@numba.njit(nogil=True, _nrt=False)
def play_openly(tables, player, stack, scores, depth, open_from):
    """Write the scores of `stack[depth]`, where each player picks the move that gives it most.

    Before the cards are open, and between equal moves, the network chooses.
    """
    deal = stack[depth].deal
    if state.is_over(deal):
        for seat in range(4):
            scores[depth, seat] = state.score_of(tables, deal, seat)
        return
    small, big = state.legal_moves(tables, deal)
    usual, mover = (
        players.choose_move(tables, player, deal, 0, stack[depth].inputs),
        state.mover(deal),
    )
    is_open = deal.stage >= open_from and deal.moves > 0
    for at in range(-1, small + big if is_open else 0):
        move = usual if at < 0 else at if at < small else BIG_SLOT
        if at < 0 or move != usual:
            stack[depth + 1].deal = deal
            state.lay(tables, stack[depth + 1].deal, move)
            play_openly(tables, player, stack, scores, depth + 1, open_from)
            if at < 0 or scores[depth + 1, mover] > scores[depth, mover]:
                for seat in range(4):
                    scores[depth, seat] = scores[depth + 1, seat]


@numba.njit(nogil=True, _nrt=False)
def score_each(tables, player, stack, scores, groups, leaders, open_from, out):
    for number in range(len(groups)):
        state.start_deal(tables, stack[0].deal, groups[number], leaders[number])
        play_openly(tables, player, stack, scores, np.int64(0), open_from)
        for seat in range(4):
            out[number, seat] = scores[0, seat]


def open_scores(groups: np.ndarray, leaders: np.ndarray, open_from: int) -> np.ndarray:
    """[deal, seat]"""
    stack, scores = np.zeros(DEPTH, PLAYOUT), np.zeros((DEPTH, 4), np.int64)
    player, out = EQUILIBRIUM.player.record, np.empty((len(groups), 4))
    score_each(tables_for(FREE), player, stack, scores, groups, leaders, open_from, out)
    return out


def gains_with_hand(count: int, seed: int, number: int) -> list[float]:
    """For each way to open the cards: whether another idea is picked, and what it gains."""
    hand, tables = hz.random_hand(seed=seed, number=number), tables_for(FREE)
    advice = hz.best_partition(hand, against="equilibrium", samples=count, threads=1)
    keys = deal_keys(seed, f"open cards {number}", range(count))
    others = deal_hands([card for card in FREE.deck if card not in hand], FREE.cards, keys)
    hands, leaders = np.concatenate([others[:, :1], others], axis=1), np.arange(count) % 4
    _, groups = arrange_deals(tables, [EQUILIBRIUM.arranger.record] * 4, hands, leaders, keys)

    def points(open_from: int) -> np.ndarray:
        """[half of the deals, idea]"""
        out = np.empty((len(advice.partitions), count))
        for idea, own in zip(advice.partitions, out, strict=True):
            groups[:, 0] = pack_partition(idea.partition)
            own[:] = open_scores(groups, leaders, open_from)[:, 0]
        return out.reshape(len(out), 2, -1).mean(axis=2).T

    usual, row = points(NEVER)[0].argmax(), []
    for open_from in OPEN_FROM.values():
        picking, measuring = points(open_from)
        row += [picking.argmax() != usual, measuring[picking.argmax()] - measuring[usual]]
    return row


def best_partitions(experiment: Experiment) -> None:
    hands, deals = experiment.count(64, 2), experiment.size(2048, 8)
    work = partial(gains_with_hand, deals, experiment.seed + 1)
    columns = np.array(experiment.map(work, range(hands)), float).T.reshape(-1, 2, hands)
    frame = pd.DataFrame(
        {"cards_open_from": name, "hands": hands}
        | interval("share", changes)
        | interval("gain", gains)
        for name, (changes, gains) in zip(OPEN_FROM, columns, strict=True)
    )
    figures = {
        "another_idea": with_margin(frame, "share", 0),
        "gain": with_margin(frame, "gain", 2),
    }
    experiment.say(f"Arranging for open cards, on {deals:,} deals a hand, in points a deal:")
    experiment.table("partitions", frame, frame[["cards_open_from", "hands"]].assign(**figures))


def open_cards(experiment: Experiment) -> None:
    by_seat(experiment)
    best_partitions(experiment)


if __name__ == "__main__":
    run(open_cards)
