"""Working out the explorer's answers and drills, for a notebook and for the server alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from hazari_ai._advice.results import Advice
from hazari_ai._api.advice import best_partition
from hazari_ai._api.game import random_hand
from hazari_ai._api.questions import Menus, Table, read_groups, read_hand, read_held, read_words
from hazari_ai._base.checks import check_seed
from hazari_ai._base.errors import CardError, OptionError
from hazari_ai._base.running import on_threads
from hazari_ai._formats.notation import parse_partition
from hazari_ai._game.cards import Hand
from hazari_ai._game.partition import Partition, is_valid
from hazari_ai._strategies.bot import Bot
from hazari_ai._views.explorer.answers import advice_answer, forbidden_answer, split_answer
from hazari_ai._views.phrases import Words

if TYPE_CHECKING:
    from hazari_ai._advice.evaluator import AdviceWithDeals

NATURAL = "greedy"  # the strongest group first, then the strongest of the rest
DRILL_LOSS = 5  # the fewest points a deal that the natural split of a drill loses
_MOST_DEALT, _MOST_MEASURED = 2000, 40  # hands, in the search for one drill
_REMEMBERED = 32  # hands

Answer = dict[str, Any]


class Answering:
    """`options` are those of `best_partition` that no menu sets."""

    def __init__(self, menus: Menus, options: Mapping[str, Any]) -> None:
        self._menus, self._options = menus, options
        self._advice = lru_cache(_REMEMBERED)(self._advise)

    def answer(self, asked: Mapping[str, Any]) -> tuple[Answer, Advice | None]:
        """What the page is to show, and the advice behind it."""
        table, words = self._menus.read(asked), read_words(asked)
        about_typed = _about_typed(asked.get("typed"), table, words)
        answer, advice = self._about_cards({**asked, **about_typed.get("typed", {})}, table, words)
        return answer | about_typed, advice

    def drill(self, asked: Mapping[str, Any]) -> Answer:
        """A hand whose natural split clearly loses. Its advice is kept, so grading is quick."""
        table, seed = self._menus.read(asked), check_seed(asked.get("seed"))
        for natural in islice(self._doubtful_splits(table, seed), _MOST_MEASURED):
            scored = self._with_given(table, natural).partitions[0]
            if scored.is_clearly_behind and scored.behind >= DRILL_LOSS:
                return {"cards": list(map(str, natural.hand))}
        raise OptionError(read_words(asked).say("drill.none"))

    def _doubtful_splits(self, table: Table, seed: int) -> Iterator[Partition]:
        """Natural splits of random hands for which `equilibrium` makes other kinds of group."""
        seated = (table.rules, table.seat, seed, self._options["threads"])
        natural, learnt = Bot.of(NATURAL, *seated), Bot.of("equilibrium", *seated)
        for number in range(_MOST_DEALT):
            hand = random_hand(rules=table.rules, seed=seed, number=number)
            if (split := natural.arrange(hand)).categories != learnt.arrange(hand).categories:
                yield split

    def _about_cards(
        self, asked: Mapping[str, Any], table: Table, words: Words
    ) -> tuple[Answer, Advice | None]:
        if (hand := read_hand(asked, table.rules)) is None:
            return {}, None
        own, advice = read_groups(asked, hand), self._advice(table, hand).advice
        answer, groups = advice_answer(advice, words), own or advice.best.groups
        if not is_valid(Partition.of(groups, table.rules)):
            return answer | {"yours": forbidden_answer(groups, table.rules, words)}, advice
        advice = self._with_given(table, parse_partition(groups, table.rules))
        return answer | {"yours": split_answer(groups, advice, words)}, advice

    def _with_given(self, table: Table, given: Partition) -> Advice:
        with on_threads(self._options["threads"]) as workers:
            return self._advice(table, given.hand).with_given(given, workers)

    def _advise(self, table: Table, hand: Hand) -> AdviceWithDeals:
        from hazari_ai._advice.evaluator import AdviceWithDeals

        options = {"against": self._menus.against[table.against], **self._options}
        return AdviceWithDeals(best_partition(hand, rules=table.rules, seat=table.seat, **options))


def _about_typed(typed: str | None, table: Table, words: Words) -> Answer:
    """What was typed, as the question's new cards and groups. A mistake leaves the old ones."""
    if not typed:
        return {}
    try:
        held, has_stray_bars = read_held(typed, table.rules)
    except CardError as error:
        return {"error": words.say("typed.unread", reason=error)}
    return {"typed": held} | ({"error": words.say("typed.no-split")} if has_stray_bars else {})
