"""The explorer as a Jupyter widget. Its page is the app's, but Python answers its questions.

The page sends settings and names from its menus, so it cannot have a file read or code imported.
Each answer is worked out on the thread that got the question, because some notebooks deliver no
message from another.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict

from hazari_ai._advice.evaluator import AdviceWithDeals
from hazari_ai._advice.results import Advice, Explorer
from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import HazariError, OptionError
from hazari_ai._base.running import Progress, announcing_to, on_threads, reporting_to
from hazari_ai._export.package import BUNDLES
from hazari_ai._formats.notation import group_texts, parse_cards, parse_hand, parse_partition
from hazari_ai._game.cards import Hand
from hazari_ai._game.partition import Partition, is_valid
from hazari_ai._game.ranking import rank_group
from hazari_ai._game.rules import PRESETS, Rules

_REMEMBERED = 32  # hands


class Widget(AnyWidget, Explorer):
    """`advise` is `best_partition` with the options that no menu sets."""

    _esm = (BUNDLES / "widget.js").read_text(encoding="utf-8")
    _css = (BUNDLES / "widget.css").read_text(encoding="utf-8")
    _menus = Dict().tag(sync=True)
    _shown = Dict().tag(sync=True)  # cards, groups, rules, against and seat

    def __init__(
        self,
        shown: dict[str, Any],
        opponents: Mapping[str, Any],
        advise: Callable[..., Advice],
        threads: int | None,
    ) -> None:
        presets = {name: rules.to_dict() for name, rules in PRESETS.items()}
        super().__init__(_menus={"presets": presets, "against": list(opponents)}, _shown=shown)
        self._opponents, self._advise, self._threads = opponents, advise, threads
        self._best = lru_cache(_REMEMBERED)(self._find_best)
        self.on_msg(self._reply)

    def __repr__(self) -> str:
        return "<hand explorer: run this cell in Jupyter to use it>"

    @property
    def advice(self) -> Advice | None:
        shown, rules = self._shown, Rules.from_dict(self._shown["rules"])
        cards = [card for card in parse_cards(shown["cards"]) if card in rules.deck]
        if len(cards) != rules.cards:
            return None
        best = self._best(Hand(cards), rules, shown["against"], shown["seat"]).advice
        own = Partition.of(shown["groups"] or best.best, rules)
        return self._score(own, shown) if own.hand == best.hand and is_valid(own) else best

    def _reply(self, _: object, question: dict[str, Any], buffers: object) -> None:
        def send(**fields: object) -> None:
            self.send({"id": question["id"], **fields})

        try:
            with reporting_to(news := _News(send)), announcing_to(news):
                send(answer=self._answer(question["name"], question["body"]))
        except HazariError as error:
            send(error=str(error))
        except KeyboardInterrupt:
            send(error="Interrupted. Change anything to ask again.")

    def _answer(self, name: str, body: dict[str, Any]) -> object:
        """What the JavaScript engine's function of this name would give."""
        if name == "read":
            parse_cards(body["text"])  # This refuses a card that is in two groups.
            return _as_text([parse_cards(text) for text in group_texts(body["text"], (3, 4))])
        rules = Rules.from_dict(body["rules"])
        if name == "best":
            hand = parse_hand(body["hand"], rules)
            return self._best(hand, rules, body["against"], body["seat"]).advice.to_dict()
        if name == "score":
            return self._score(parse_partition(body["partition"], rules), body).to_dict()
        split = Partition.of(any_split(body["partition"], rules), rules)
        return {
            "groups": _as_text(split.groups),
            "kinds": [rank_group(group, rules).kind for group in split],
            "fault": None if is_valid(split) else "the big group must be the weakest",
        }

    def _find_best(self, hand: Hand, rules: Rules, name: str, seat: int | None) -> AdviceWithDeals:
        if name not in self._opponents:
            raise OptionError(f"{quoted(name)} is not on the menu of opponents")
        against = self._opponents[name]
        return AdviceWithDeals(self._advise(hand, rules=rules, against=against, seat=seat))

    def _score(self, given: Partition, table: Mapping[str, Any]) -> Advice:
        best = self._best(given.hand, given.rules, table["against"], table["seat"])
        with on_threads(self._threads) as workers:
            return best.with_given(given, workers)


def any_split(given: Any, rules: Rules) -> Partition:
    """A split of the right shape, which the rules may forbid, so that the page can say why."""
    return parse_partition(given, replace(rules, big_weakest=False))


def _as_text(groups: Sequence[Sequence[object]]) -> list[list[str]]:
    return [[str(card) for card in group] for group in groups]


class _News(Progress):
    """Tells the page of long work, such as compiling or training."""

    def __init__(self, send: Callable[..., None]) -> None:
        self._send = send

    def note(self, message: str) -> None:
        self._send(news=message)
