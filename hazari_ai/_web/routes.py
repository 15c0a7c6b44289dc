"""The routes of the API, each of which hands a request's fields to one function, and their schema.

The OpenAPI schema describes requests from their fields, and answers from real ones.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import msgspec

import hazari_ai as hz
from hazari_ai._advice.adviser import read_totals
from hazari_ai._base.checks import MAX_SEED
from hazari_ai._formats.notation import partition_fields
from hazari_ai._formats.positions import read_deal, read_position
from hazari_ai._formats.requests import FIELDS, POSITION
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import FREE_ORDER, Rules
from hazari_ai._strategies.bot import Bot
from hazari_ai._version import __version__
from hazari_ai._views.phrases import Words
from hazari_ai._views.phrases.why import comparison_text, why_text
from hazari_ai._web.offer import MAX_SAMPLES, MAX_TOP

Answer = dict[str, Any]
DEFAULT_STRATEGY = "equilibrium"


class ApiRoute(NamedTuple):
    own_fields: tuple[str, ...]  # They are listed in `_formats/requests.py`. The first is required.
    answer: Callable[..., Answer]  # Its docstring describes the route in the schema.
    # Whether `against` and `play` may name strategies that simulate. Advice would have to run
    # them in each of its own simulations, while `move` puts quick ones in their place.
    may_simulate: bool = False

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.own_fields, "language")


def _best(words: Words, **options: Any) -> Answer:
    """The best partitions of a hand, as `hazari best --json` gives them."""
    return _advice_in(words, hz.best_partition(**options))


def _score(words: Words, **options: Any) -> Answer:
    """What a partition is worth and what it loses, as `hazari score --json` gives it."""
    return _advice_in(words, hz.score_partition(**options))


def _advice_in(words: Words, advice: hz.Advice) -> Answer:
    answer = advice.to_dict()
    answer["why"]["text"] = why_text(advice.why, words)
    return answer


def _arrange(_: Words, strategy: Any = DEFAULT_STRATEGY, **options: Any) -> Answer:
    """The partition that a strategy picks, as `hazari arrange --json` gives it."""
    name = strategy._label if isinstance(strategy, hz.Profile) else strategy
    made = hz.arrange(strategy=strategy, **options)
    return partition_fields(made, name, made.declares)


def _move(_: Words, **options: Any) -> Answer:
    """The groups that you may lay, the best first, as `hazari move --json` gives them."""
    return hz.move(**options).to_dict()


def _compare(words: Words, groups: Any, rules: Rules = FREE_ORDER, **_: Any) -> Answer:
    """Which group takes a trick and why, as `hazari compare --json` gives it."""
    result = hz.compare(groups, rules=rules)
    return result.to_dict() | {"reason": comparison_text(result, words)}


def _referee(
    _: Words, rules: Rules = FREE_ORDER, threads: int | None = None, **given: Any
) -> Answer:
    """The finished tricks of a deal, the scores so far, whose turn it is and what they may lay."""
    deal = read_deal(rules=rules, **given)
    # Nobody is bust until the last trick has been taken.
    scoring = rules if deal.is_over else replace(rules, bust_penalty=0)
    so_far = hz.DealResult(
        scoring, deal.partitions, deal.leader, tuple(deal.declared), tuple(deal.tricks)
    )
    return {
        "tricks": [
            {"leader": trick.leader, "groups": _as_lists(trick.groups)}
            | {"winner": trick.winner, "points": trick.points}
            for trick in deal.tricks
        ],
        "scores": list(so_far.scores),
        "turn": None if deal.is_over else deal.turn,
        "legal": _as_lists(deal.legal()),
    }


def _as_lists(groups: Sequence[hz.Group]) -> list[list[str]]:
    return [list(map(str, group)) for group in groups]


def _lay(
    _: Words,
    partition: Any,
    laid: Any = (),
    *,
    strategy: Any = DEFAULT_STRATEGY,
    rules: Rules = FREE_ORDER,
    seat: int | None = None,
    totals: Any = None,
    declared: Any = (),
    seed: int = 0,
    threads: int | None = None,
) -> Answer:
    """The group that a strategy lays."""
    view = read_position(partition, laid, rules, seat, declared)
    view = replace(view, totals=read_totals(totals, rules) or view.totals)
    group = Bot.of(strategy, rules, None, seed, threads).lay(view)
    return {"group": [str(card) for card in group]}


_ADVICE = ("rules", "against", "play", "seat", "totals", "samples", "top", "seed")
ROUTES = {
    "best": ApiRoute(("hand", *_ADVICE), _best),
    "score": ApiRoute(("partition", *_ADVICE), _score),
    "arrange": ApiRoute(("hand", "strategy", "rules", "seat", "totals", "seed"), _arrange),
    "move": ApiRoute((*POSITION, "against", "play", "samples", "seed"), _move, may_simulate=True),
    "lay": ApiRoute((*POSITION, "strategy", "seed"), _lay),
    "compare": ApiRoute(("groups", "rules"), _compare),
    "referee": ApiRoute(("partitions", "leader", "laid", "declare", "rules"), _referee),
}


_ABOUT = (
    "Advice and bots for the card game Hazari. A server that printed a token needs it in the "
    "header `Authorization: Bearer TOKEN`."
)
_RANGES = {
    "seat": (1, SEATS),
    "leader": (0, SEATS - 1),
    "samples": (1, MAX_SAMPLES),
    "top": (1, MAX_TOP),
    "seed": (0, MAX_SEED),
}
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
# A quick request whose answer has the optional fields too.
_EXAMPLE = {name: FIELDS[name].example for name in ("hand", "partition", "laid", "seat", "totals")}
_EXAMPLE |= {name: FIELDS[name].example for name in ("groups", "partitions")} | {"samples": 16}
_FIRST_TRICK = "AS AH AD | KH KD KC | 7S 7D 7C | JH TH 5H"


@cache
def openapi() -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Hazari AI", "description": _ABOUT, "version": __version__},
        "paths": {f"/v1/{name}": {"post": _operation(name, each)} for name, each in ROUTES.items()},
    }


def _operation(name: str, route: ApiRoute) -> dict[str, Any]:
    required = route.fields[0]
    request = {
        "type": "object",
        "properties": {field: _schema_of_field(field, field == required) for field in route.fields},
        "required": [required],
        "additionalProperties": False,
    }
    example = {field: value for field, value in _EXAMPLE.items() if field in route.fields}
    if name == "referee":
        example["laid"] = _FIRST_TRICK
    answer, refusal = (
        _schema_like(route.answer(Words("en"), **example)),
        _schema_like({"error": ""}),
    )
    return {
        "operationId": name,
        "description": route.answer.__doc__,
        "requestBody": _as_json(request, "The question") | {"required": True},
        "responses": {
            "200": _as_json(answer, "The answer"),
            "4XX": _as_json(refusal, "Wrong input, or a server that is too busy"),
        },
    }


def _schema_of_field(name: str, is_required: bool) -> dict[str, Any]:
    field = FIELDS[name]
    schema = msgspec.json.schema(field.type if is_required else field.type | None)
    if name in _RANGES:
        schema["minimum"], schema["maximum"] = _RANGES[name]
    return schema | {"description": field.description, "examples": [field.example]}


def _schema_like(value: object) -> dict[str, Any]:
    """The schema of values like this one. One example cannot tell which may be null, so any may."""
    if isinstance(value, dict):
        properties = {name: _schema_like(each) for name, each in value.items()}
        return {"type": ["object", "null"], "properties": properties}
    if isinstance(value, list | tuple):
        return {"type": ["array", "null"], "items": _schema_like(value[0]) if value else {}}
    for kind, name in _JSON_TYPES.items():
        if isinstance(value, kind):
            return {"type": [name, "null"]}
    return {}


def _as_json(schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
