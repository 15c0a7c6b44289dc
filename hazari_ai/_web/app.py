"""The application: the API, its schema and the page, all behind the guard."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from hazari_ai._api.advice import UNKNOWN_TABLE
from hazari_ai._api.answering import Answering
from hazari_ai._api.questions import Menus
from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import HazariError, OptionError
from hazari_ai._formats.requests import read_fields
from hazari_ai._views.explorer.assembly import page
from hazari_ai._web.guard import WRONG_INPUT, Access, Guard, RefusedError, json_reply, refusal
from hazari_ai._web.offer import Offer
from hazari_ai._web.openapi import openapi
from hazari_ai._web.routes import DEFAULT_STRATEGY, ROUTES, Answer, ApiRoute
from hazari_ai._web.work import Work


def build_app(offer: Offer, access: Access, work: Work, threads: int) -> Starlette:
    async def api(route: ApiRoute, request: Request) -> Response:
        fields = read_fields(await _body_of(request), route.fields, "the request")
        options = offer.options(fields, route.may_simulate)
        strategy = fields.get("strategy", DEFAULT_STRATEGY)
        is_quick = "strategy" in route.fields and not offer.simulates(strategy)
        answer = partial(route.answer, **options, threads=threads)
        return json_reply(await work.do(answer, request, is_quick))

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
        middleware=[Middleware(Guard, access=access)],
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
