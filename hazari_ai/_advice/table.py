"""Every valid partition of a hand with its score, as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from hazari_ai._advice.evaluator import estimate_seconds, in_words
from hazari_ai._advice.scoring import Run, score_every
from hazari_ai._advice.situation import Situation
from hazari_ai._engine.candidates import Candidates, find_candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.layout import PICKS, groups_of
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._game.cards import Group

if TYPE_CHECKING:
    from pandas import DataFrame

_A_TRICK = 100  # points, about
_WORTH_A_WARNING = 3  # seconds


def default_table_samples(situation: Situation) -> int:
    """Fewer where each of some 30,000 candidates needs a playout of its own on every deal."""
    if situation.is_quickly_scored:
        return situation.default_samples
    return min(512, situation.default_samples) if situation.players_are_compiled else 4


def score_table(situation: Situation, samples: int, run: Run) -> DataFrame:
    """The best first. All rows rest on the same deals, so the very top ones flatter a little."""
    from pandas import DataFrame

    candidates = find_candidates(situation.hand, situation.rules)
    if not (situation.is_quickly_scored and situation.is_compiled):
        playouts = 0 if situation.is_quickly_scored else samples * len(candidates)
        seconds = estimate_seconds(situation, candidates, samples, playouts)
        seconds /= run.workers.count if situation.is_compiled else 1
        if seconds > _WORTH_A_WARNING:
            run.progress.note(f"Scoring every partition takes {in_words(seconds)}.")
    tally = score_every(situation, candidates, samples, run)
    order = np.argsort(-tally.mean[candidates.candidate_of], kind="stable")
    rows = candidates.candidate_of[order]
    texts = _texts(candidates, candidates.picks[order])
    # A poor partition may take no trick in the whole sample, which does not make its 0 certain.
    stderr = np.hypot(tally.stderr, _A_TRICK / samples)
    return DataFrame({"partition": texts, "points": tally.mean[rows], "stderr": stderr[rows]})


def _texts(candidates: Candidates, picks: Array) -> list[str]:
    """Partitions as programs get them, put together from the text of each pick."""
    by_pick = np.empty(PICKS, object)
    for pick in np.unique(picks):
        by_pick[pick] = "".join(
            str(Group(cards)) for cards in groups_of(candidates.hand, pick[None])
        )
    slots = [*range(candidates.rules.small_groups), BIG_SLOT]
    return [" | ".join(groups) for groups in by_pick[picks[:, slots]].tolist()]
