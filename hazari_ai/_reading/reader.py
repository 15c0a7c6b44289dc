"""Reading the hidden hands: which deals of the unseen cards agree with what has been laid.

They are listed where they are few, and otherwise sampled. `docs/reading.md` has the method.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import product
from typing import Any

import numpy as np

from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Workers
from hazari_ai._engine.dealing import generator
from hazari_ai._engine.jit import Array, stack_records
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.playing.position import position_of
from hazari_ai._engine.reading import listing, sampling
from hazari_ai._engine.reading.likelihood import STYLE, TableModel
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._reading.listing import list_deals, weights_of
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.baselines import RandomArranger
from hazari_ai._strategies.fitted import FittedArranger
from hazari_ai._strategies.mixed import without_noise

# What any opponent is allowed on top of its own noise, so that one odd choice rules nothing out.
SWAP, RESPLIT, SLIP = 0.02, 0.03, 0.02
_FITTED_RESPLIT = 0.5  # a fit knows little of where a player puts the junk
_MOST_HYPOTHESES = 32
_POPULATION = (8, 512)  # deals in a run of the sampler: the fewest, and the most
_SAMPLES_A_DEAL = 16  # sets the population between those limits

_Seated = tuple[tuple[Role, Role], ...]  # each seat's arranger and player


@dataclass(frozen=True)
class Reading:
    """Deals of the unseen cards with their chances, and the outcomes of the viewer's moves."""

    chances: Array  # by deal
    holdings: Array  # [deal, opponent]
    hypotheses: Array  # by deal
    outcomes: Array  # for each move, their weights add up to 1

    @property
    def explained(self) -> float:
        """The chance that the opponents made no error."""
        shares = self.holdings["errorless"] / self.holdings["likelihood"]
        return min(float((self.chances * shares.prod(axis=1)).sum()), 1.0)


class Reader:
    """One player's position, and what they assume of the table. All its roles must be compiled."""

    def __init__(self, view: View, situation: Situation, reads_later: bool = False) -> None:
        self.view, self.position = view, position_of(view)
        self.moves = np.array(
            [BIG_SLOT if each.is_big else at for at, each in enumerate(view.legal)]
        )
        self.styles, priors = _hypotheses(situation.against)
        seated = tuple(self._roles(situation, styles) for styles in self.styles)
        self.model = _table_model(view.rules, seated, priors)._replace(reads_later=reads_later)
        laid = [int(cards) for cards in self.position.shown.sum(axis=1)]
        self._unseen = [c for c in view.rules.deck if c not in view.hand and not sum(laid) >> c & 1]
        self._counts = [0, *(view.rules.cards - cards.bit_count() for cards in laid[1:])]

    def listed(self, workers: Workers) -> Reading | None:
        """The exact reading, or None if the deals are too many to list."""
        deals = list_deals(self.model, self.position, self._unseen, self._counts, workers)
        if deals is None:
            return None
        weights = weights_of(self.model, deals)
        total, outcomes = sum(each.sum() for each in weights), []
        for number, each in enumerate(deals):
            asked = (self.moves, np.ascontiguousarray(each["groups"]), weights[number] / total)
            outcomes.append(listing.try_moves(self.model, self.position, number, *asked))
        hypotheses = np.repeat(np.arange(len(deals)), list(map(len, deals)))
        chances = np.concatenate(weights) / total
        return Reading(chances, np.concatenate(deals), hypotheses, np.concatenate(outcomes))

    def sampled(self, samples: int, key: int) -> Reading:
        """One run of the sampler. Separate runs are independent of each other."""
        rng, size = generator(key), int(np.clip(samples // _SAMPLES_A_DEAL, *_POPULATION))
        cards = rng.permuted(np.tile(1 << np.array(self._unseen, np.int64), (size, 1)), axis=1)
        parts = np.split(cards, np.cumsum(self._counts)[:-1], axis=1)
        hidden = np.column_stack([part.sum(axis=1) for part in parts])
        model = with_any_junk(self.model)
        found = sampling.sample_deals(model, self.position, hidden, self.moves, samples, key)
        outcomes = found.outcomes.ravel()
        outcomes["weight"] /= samples
        chances = np.full(samples, 1 / samples)
        return Reading(chances, found.holdings[:, 1:], found.hypotheses, outcomes)

    def _roles(self, situation: Situation, styles: Sequence[Strategy]) -> _Seated:
        """The viewer's arranger is never asked, so the first opponent's stands in for it."""
        view, is_free = self.view, self.view.rules.order == "free"
        arrangers = [styles[0].arranger, *(style.arranger for style in styles)]
        for seat in {(seat - view.seat) % SEATS for seat in view.declared} - {0}:
            # One who declared All-Indi may hold any partition that is all indi.
            arrangers[seat] = RandomArranger("random", view.rules)
        players = (
            (situation.play, *(each.player for each in styles)) if is_free else situation.players
        )
        return tuple(zip(arrangers, players, strict=True))


def with_any_junk(model: TableModel) -> TableModel:
    """The sampler's model. Deals that explain even where the junk went are too rare to find."""
    styles = model.styles.copy()
    styles["any_junk"], styles["resplit"] = True, 0
    return model._replace(styles=styles)


def _hypotheses(against: Sequence[Strategy]) -> tuple[list[list[Strategy]], tuple[float, ...]]:
    """The likeliest ways to give each opponent a style, and their chances."""
    # Seats with the same mixture share one draw.
    names = [
        each.arranger.fingerprint if len(each.styles) > 1 else at for at, each in enumerate(against)
    ]
    distinct = dict(zip(names, against, strict=True))
    mixes, mix_of_seat = list(distinct.values()), [list(distinct).index(name) for name in names]

    def chance(drawn: tuple[int, ...]) -> float:
        return math.prod(each.chances[at] for each, at in zip(mixes, drawn, strict=True))

    draws = product(*(range(min(len(each.styles), _MOST_HYPOTHESES)) for each in mixes))
    kept = nlargest(_MOST_HYPOTHESES, draws, key=chance)
    total = sum(map(chance, kept))
    styles = [[mixes[at].styles[drawn[at]] for at in mix_of_seat] for drawn in kept]
    return styles, tuple(chance(drawn) / total for drawn in kept)


@lru_cache(maxsize=8)
def _table_model(
    rules: Rules, seated: tuple[_Seated, ...], priors: tuple[float, ...]
) -> TableModel:
    pairs = list(dict.fromkeys(pair for each in seated for pair in each))
    arrangers = list(dict.fromkeys(without_noise(arranger) for arranger, _ in pairs))
    players = list(dict.fromkeys(player for _, player in pairs))
    styles: list[tuple[Any, ...]] = []
    for arranger, player in pairs:
        steady, noise = without_noise(arranger), float(arranger.record["noise"])
        swap = min(noise + (1 - noise) * SWAP, 1 - SWAP)  # at 1, a likelihood could be 0
        resplit = (1 - swap) * (_FITTED_RESPLIT if isinstance(steady, FittedArranger) else RESPLIT)
        styles.append((arrangers.index(steady), players.index(player), swap, resplit, SLIP, False))
    return TableModel(
        tables_for(rules),
        stack_records([each.record for each in arrangers]),
        stack_records([each.record for each in players]),
        np.array(styles, STYLE),
        np.array([[pairs.index(pair) for pair in each] for each in seated]),
        np.array(priors),
        reads_later=False,
    )
