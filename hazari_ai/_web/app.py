"""The application: the API, its schema and the page, all behind the guard; and its warming up."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

import hazari_ai as hz
from hazari_ai._advice.adviser import UNKNOWN_TABLE
from hazari_ai._api.answering import Answering
from hazari_ai._api.questions import Menus
from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import HazariError, OptionError
from hazari_ai._formats.requests import read_fields
from hazari_ai._game.rules import PRESETS, Rules
from hazari_ai._strategies.registry import QUICK_ARRANGERS
from hazari_ai._views.explorer.assembly import page
from hazari_ai._views.phrases import Words
from hazari_ai._web.guard import WRONG_INPUT, Access, RefusedError, guards, json_reply, refusal
from hazari_ai._web.offer import Offer
from hazari_ai._web.routes import DEFAULT_STRATEGY, ROUTES, Answer, ApiRoute, openapi
from hazari_ai._web.work import Work

_FEW_SAMPLES = 16
_DEAL = ("AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543")


def build_app(offer: Offer, access: Access, work: Work, threads: int) -> Starlette:
    async def api(route: ApiRoute, request: Request) -> Response:
        fields = read_fields(await _body_of(request), route.fields, "the request")
        words = Words(fields.pop("language", "en"))
        options = offer.options(fields, route.may_simulate)
        strategy = fields.get("strategy", DEFAULT_STRATEGY)
        is_quick = "samples" not in route.fields and not offer.simulates(strategy)
        answer = partial(route.answer, words, **options, threads=threads)
        try:
            return json_reply(await work.do(answer, request, is_quick))
        except HazariError as error:
            return refusal(WRONG_INPUT, words.refusal(str(error)))

    async def schema(request: Request) -> Response:
        return json_reply(await work.do(openapi, request, is_quick=True))

    routes = [
        *(
            Route(f"/v1/{name}", partial(api, each), methods=["POST"])
            for name, each in ROUTES.items()
        ),
        Route("/openapi.json", schema),
        *_page_routes(offer, work, threads),
    ]
    return Starlette(
        routes=routes,
        middleware=guards(access),
        exception_handlers=dict.fromkeys((HazariError, RefusedError, HTTPException), _refuse),
    )


def _page_routes(offer: Offer, work: Work, threads: int) -> list[Route]:
    """The page, and what it asks. These may change with the page, so they are not in the schema."""
    menus = Menus.of(offer.rules, offer.profiles)
    answering = Answering(menus, {"threads": threads})
    opening = {"rules": offer.usual_rules.name, "against": UNKNOWN_TABLE}
    html, policy = page(menus.for_page(), opening)
    # The page's address may hold the token, so it is told to no other site.
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "same-origin"}

    async def whole_page(_: Request) -> Response:
        return HTMLResponse(html, headers=headers | {"Cache-Control": "no-cache"})

    async def ask(answer: Callable[[dict[str, Any]], Answer], request: Request) -> Response:
        question = partial(answer, await _body_of(request))
        return json_reply(await work.do(question, request, is_quick=False))

    def advise(asked: dict[str, Any]) -> Answer:
        return answering.answer(asked)[0]

    return [
        Route("/", whole_page),
        Route("/page/advice", partial(ask, advise), methods=["POST"]),
        Route("/page/drill", partial(ask, answering.drill), methods=["POST"]),
    ]


async def _body_of(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.body() or "null")
    except json.JSONDecodeError as error:
        raise OptionError(f"the body is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise RefusedError(400, "the body is not valid JSON") from None
    if not isinstance(body, dict):
        raise OptionError("the body must be a JSON object")
    return body


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        asked = f"{request.method} {quoted(request.scope['path'])}"
        message = f"there is no route {asked}; /openapi.json lists them"
        return refusal(error.status_code, message, error.headers)
    return refusal(error.status if isinstance(error, RefusedError) else WRONG_INPUT, str(error))


def warm_up(offer: Offer, threads: int | None) -> None:
    """Load, compile or train now all that requests will need, so that the first does not wait."""
    for rules in dict.fromkeys([*PRESETS.values(), *offer.rules]):
        hand = hz.random_hand(rules=rules)
        for strategy in QUICK_ARRANGERS:
            hz.arrange(hand, strategy, rules=rules, threads=threads)
        hz.best_partition(hand, rules=rules, against=UNKNOWN_TABLE, threads=threads)
    hand = hz.random_hand()
    hz.best_partition(hand, against="greedy", play="thrifty", samples=_FEW_SAMPLES, threads=threads)
    hz.best_partition(hand, totals=(0, 0, 0, 0), samples=_FEW_SAMPLES, threads=threads)
    _warm_moves(threads)


def _warm_moves(threads: int | None) -> None:
    """Early and late moves of a deal use different kernels, so this asks for one of each."""
    deal = hz.play_deal([hz.arrange(hand, "equilibrium") for hand in _DEAL], rules=Rules())
    laid = [group for trick in deal.tricks for group in trick.groups]
    for turn in (0, len(laid) - 5):
        own = next(partition for partition in deal.partitions if laid[turn] in partition.groups)
        hz.move(own, laid[:turn], samples=_FEW_SAMPLES, threads=threads)
        ROUTES["lay"].answer(Words("en"), own, laid[:turn], threads=threads)
