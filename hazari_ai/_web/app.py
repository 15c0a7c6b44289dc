"""The application: the API, its schema and the app, all behind the guard; and its warming up."""

import json
from functools import cache, partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import hazari_ai as hz
from hazari_ai._advice.adviser import UNKNOWN_TABLE
from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import HazariError, OptionError
from hazari_ai._export.engine import engine_data
from hazari_ai._export.package import MEDIA_TYPES, app_files
from hazari_ai._formats.requests import read_fields
from hazari_ai._game.rules import PRESETS, Rules
from hazari_ai._strategies.registry import QUICK_ARRANGERS
from hazari_ai._views.phrases import Words
from hazari_ai._web.guard import (
    APP_PATHS,
    WRONG_INPUT,
    Access,
    RefusedError,
    guards,
    json_reply,
    read_body,
    refusal,
)
from hazari_ai._web.offer import Offer
from hazari_ai._web.routes import DEFAULT_STRATEGY, ROUTES, ApiRoute, openapi
from hazari_ai._web.work import Work

_APP_HEADERS = {"Cache-Control": "no-cache", "Content-Security-Policy": "frame-ancestors 'none'"}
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
        await read_body(request)
        return json_reply(await work.do(openapi, request, is_quick=True))

    routes = [
        *(
            Route(f"/v1/{name}", partial(api, each), methods=["POST"])
            for name, each in ROUTES.items()
        ),
        Route("/openapi.json", schema),
        *_app_routes(offer, access, work, threads),
    ]
    return Starlette(
        routes=routes,
        middleware=guards(access),
        exception_handlers=dict.fromkeys((HazariError, RefusedError, HTTPException), _refuse),
    )


def _app_routes(offer: Offer, access: Access, work: Work, threads: int) -> list[Route]:
    """The app's files. They need no token, but without it the page holds no profile."""

    @cache
    def files(has_token: bool) -> dict[str, bytes]:
        rules = None if offer.usual_rules == Rules() else offer.usual_rules
        return app_files(engine_data(rules, offer.profiles if has_token else {}, threads))

    async def send(name: str, request: Request) -> Response:
        await read_body(request)
        found = await work.do(partial(files, access.admits(request)), request, is_quick=True)
        return Response(found[name], headers=_APP_HEADERS, media_type=MEDIA_TYPES[name])

    return [Route(path, partial(send, name)) for path, name in APP_PATHS.items()]


async def _body_of(request: Request) -> object:
    try:
        return json.loads(await read_body(request) or "null")
    except json.JSONDecodeError as error:
        raise OptionError(f"the body is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise RefusedError(400, "the body is not valid JSON") from None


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
    engine_data(None, {}, threads)


def _warm_moves(threads: int | None) -> None:
    """Early and late moves of a deal use different kernels, so this asks for one of each."""
    deal = hz.play_deal([hz.arrange(hand, "equilibrium") for hand in _DEAL], rules=Rules())
    laid = [group for trick in deal.tricks for group in trick.groups]
    for turn in (0, len(laid) - 5):
        own = next(partition for partition in deal.partitions if laid[turn] in partition.groups)
        hz.move(own, laid[:turn], samples=_FEW_SAMPLES, threads=threads)
        ROUTES["lay"].answer(Words("en"), own, laid[:turn], threads=threads)
