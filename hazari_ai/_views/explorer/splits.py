"""One piece of advice, kept ready to measure any number of a person's own splits."""

from dataclasses import replace
from functools import lru_cache, partial

from hazari_ai._advice.evaluator import measure
from hazari_ai._advice.results import Advice
from hazari_ai._advice.sampling import sample_deals
from hazari_ai._advice.scoring import Run
from hazari_ai._engine.workers import Workers
from hazari_ai._game.partition import Partition

_KEPT_CHUNKS = 64  # enough for the default samples of any opponent


class Splits:
    """Arranging the opponents' hands is most of the work, so the advice's deals are kept."""

    def __init__(self, advice: Advice) -> None:
        self.advice = advice
        sample = partial(sample_deals, advice._situation, advice.seed, "report")
        self._sample = lru_cache(_KEPT_CHUNKS)(sample)

    def with_given(self, given: Partition, workers: Workers) -> Advice:
        """The advice with this partition listed first, measured on the same deals."""
        advice = self.advice
        others = [each for each in advice.partitions if each.partition != given]
        scored = next((each for each in advice.partitions if each.partition == given), None)
        if scored is None:
            both, run = [given, advice.best], Run(advice.seed, workers)
            scored, _ = measure(
                advice._situation, both, advice.best, advice.samples, run, sample=self._sample
            )
        return replace(advice, partitions=(scored, *others), given=given)
