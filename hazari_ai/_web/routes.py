"""The routes. Each hands checked options to one function of `_api`, on a thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from hazari_ai._api.advice import UNKNOWN_TABLE, best_partition, score_partition
from hazari_ai._api.answering import Answering
from hazari_ai._api.authors import arrange, lay
from hazari_ai._api.moves import move
from hazari_ai._api.offer import Offer
from hazari_ai._api.questions import Menus
from hazari_ai._api.registry import DEFAULT_OPPONENT
from hazari_ai._formats.notation import partition_fields
from hazari_ai._views.explorer.assembly import page
from hazari_ai._web import bodies, shapes
from hazari_ai._web.replies import json_reply
from hazari_ai._web.work import Work


@dataclass(frozen=True)
class Service:
    """What all routes share."""

    offer: Offer
    work: Work
    threads: int | None

    def options(self, given: Mapping[str, Any], may_simulate: bool = False) -> dict[str, Any]:
        return self.offer.options(given, may_simulate) | {"threads": self.threads}

    async def reply(
        self, request: Request, answer: Callable[[], Mapping[str, Any]], is_quick: bool = False
    ) -> Response:
        return json_reply(await self.work.do(answer, request.receive, is_quick))


def api_routes(service: Service) -> APIRouter:
    refused = {"model": shapes.Refusal, "description": "Wrong input, or a server that is too busy"}
    api = APIRouter(prefix="/v1", responses={"4XX": refused})

    @api.post("/best", response_model=shapes.Advice)
    async def best(body: bodies.BestRequest, request: Request) -> Response:
        """The best partitions of a hand, as `hazari best --json` gives them."""
        options = service.options(body.given)
        return await service.reply(request, lambda: best_partition(**options).to_dict())

    @api.post("/score", response_model=shapes.Advice)
    async def score(body: bodies.ScoreRequest, request: Request) -> Response:
        """What a partition is worth and what it loses, as `hazari score --json` gives it."""
        options = service.options(body.given)
        return await service.reply(request, lambda: score_partition(**options).to_dict())

    @api.post("/arrange", response_model=shapes.Arrangement, name="arrange")
    async def arranged(body: bodies.ArrangeRequest, request: Request) -> Response:
        """The partition that a strategy picks, as `hazari arrange --json` gives it."""
        name, options, is_quick = _for_bot(service, body)
        return await service.reply(
            request, lambda: partition_fields(arrange(**options), name), is_quick
        )

    @api.post("/move", response_model=shapes.MoveAdvice, name="move")
    async def moves(body: bodies.MoveRequest, request: Request) -> Response:
        """The groups that you may lay, the best first, as `hazari move --json` gives them."""
        options = service.options(body.given, may_simulate=True)  # it reads through stand-ins
        return await service.reply(request, lambda: move(**options).to_dict())

    @api.post("/lay", response_model=shapes.Lay, name="lay")
    async def laid(body: bodies.LayRequest, request: Request) -> Response:
        """The group that a strategy lays."""
        _, options, is_quick = _for_bot(service, body)
        return await service.reply(
            request, lambda: {"group": list(map(str, lay(**options)))}, is_quick
        )

    return api


def _for_bot(service: Service, body: bodies.Body) -> tuple[str, dict[str, Any], bool]:
    """The strategy's text, the options, and whether it answers without simulating."""
    given = {"strategy": DEFAULT_OPPONENT} | body.given
    name = given["strategy"]
    return name, service.options(given), not service.offer.simulates(name)


def page_routes(service: Service) -> APIRouter:
    """The page, and what it asks. These may change with the page, so they are not in the schema."""
    offer, routes = service.offer, APIRouter(include_in_schema=False)
    rules = [offer.usual_rules, *(each.rules for each in offer.profiles.values())]
    menus = Menus.of(rules, offer.profiles)
    answering = Answering(menus, {"threads": service.threads})
    html, policy = page(menus.for_page(), {"rules": rules[0].name, "against": UNKNOWN_TABLE})
    # The page's address may hold the token, so it is told to no other site.
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "same-origin"}

    @routes.api_route("/", methods=["GET", "HEAD"])
    async def whole_page() -> Response:
        return HTMLResponse(html, headers=headers | {"Cache-Control": "no-cache"})

    @routes.post("/page/advice")
    async def advice(asked: dict[str, Any], request: Request) -> Response:
        return await service.reply(request, lambda: answering.answer(asked)[0])

    @routes.post("/page/drill")
    async def drill(asked: dict[str, Any], request: Request) -> Response:
        return await service.reply(request, lambda: answering.drill(asked))

    return routes
