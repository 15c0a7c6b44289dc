"""`hazari serve` and `hazari export`: the app and the engine, for other devices."""

import gc
from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._base.errors import MissingExtraError
from hazari_ai._base.files import path_name
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, say

_ProfileFlag = Annotated[
    list[str] | None,
    Option(metavar="FILE", help="A table to offer, from `hazari profile`. May be repeated."),
]


def serve(
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="0.0.0.0 lets a phone on your network in, with a token."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", help="0 takes any that is free.")] = 8000,
    token: Annotated[
        bool, Option("--token", help="Require a token on loopback too. HAZARI_TOKEN fixes it.")
    ] = False,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="ORIGIN", help="A site whose pages may call the API. May be repeated."),
    ] = None,
    profile: _ProfileFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    max_trainings: Annotated[
        int, Option(metavar="N", help="How many unusual sets of rules requests may have it learn.")
    ] = 32,
    threads: flags.ThreadsFlag = None,
) -> None:
    """The app in a browser, and an HTTP API for other apps."""
    for library in ("starlette", "uvicorn"):
        if find_spec(library) is None:
            raise MissingExtraError.of(library, "web")
    from hazari_ai._web.app import warm_up
    from hazari_ai._web.offer import Offer
    from hazari_ai._web.server import Server, access_for, links, listen

    chosen, access = flags.read_rules(rules, set_), access_for(host, token, allow_origin or [])
    # Listening comes before warming up, so that a port in use is reported at once.
    with listen(host, port) as listener:
        with reporting():
            offer = Offer.of(chosen, profile or [])
            server = Server(offer, access, max_trainings, threads)
            warm_up(offer, threads)
        gc.freeze()  # What is loaded now stays, and scanning it would hold requests up.
        address, port = listener.getsockname()[:2]
        first, *others = links(address, port, access.token)
        lines = [f"Hazari is ready at {first}", *(f"and at {each}" for each in others)]
        server.serve_on(listener, lambda: say(*lines, "Ctrl-C stops it."))


def export(
    folder: Annotated[str, Argument(metavar="DIR", help="It is made if need be.")],
    profile: _ProfileFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    threads: flags.ThreadsFlag = None,
) -> None:
    """Write the app for phones, and the engine as a JavaScript package."""
    named = flags.named_rules(rules, set_)
    with reporting():
        written = hz.export(folder, rules=named, profile=profile or [], threads=threads)
    say(
        f"The app is {path_name(written / 'index.html')}. Send that file, or host the folder.",
        f"The JavaScript package is {path_name(written / 'engine')}.",
    )
