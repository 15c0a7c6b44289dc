"""The application: the routes behind the guard, with every kind of refusal as `{"error": …}`."""

from typing import Any, get_type_hints

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import HazariError
from hazari_ai._version import __version__
from hazari_ai._web.bodies import complaint
from hazari_ai._web.guard import Access, Guard
from hazari_ai._web.replies import WRONG_INPUT, RefusedError, refusal
from hazari_ai._web.routes import Service, api_routes, page_routes

_ABOUT = (
    "Advice and bots for the card game Hazari. A server that printed a token needs it in the "
    "header `Authorization: Bearer TOKEN`."
)


def build_app(service: Service, access: Access) -> FastAPI:
    app = FastAPI(
        title="Hazari AI",
        description=_ABOUT,
        version=__version__,
        # FastAPI's own pages load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(api_routes(service))
    app.include_router(page_routes(service))
    app.add_middleware(Guard, access=access)
    for kind in (HazariError, RefusedError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(request: Request, error: Any) -> Response:
    if isinstance(error, RequestValidationError):
        kind = get_type_hints(request.scope["endpoint"]).get("body")
        return refusal(WRONG_INPUT, complaint(error.errors()[0], error.body, kind))
    if isinstance(error, HTTPException):
        asked = f"{request.method} {quoted(request.scope['path'])}"
        unknown = f"there is no route {asked}; /openapi.json lists them"
        message = "the body is not valid JSON" if error.status_code == 400 else unknown
        return refusal(error.status_code, message, error.headers)
    return refusal(error.status if isinstance(error, RefusedError) else WRONG_INPUT, str(error))
