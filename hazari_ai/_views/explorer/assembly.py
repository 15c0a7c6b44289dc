"""The explorer's files, joined as each transport takes them: one script, or one whole page."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from hazari_ai._views.phrases import LANGUAGES, phrases

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


class Page(NamedTuple):
    html: str
    policy: str  # lets the browser run the page's own script and style, and load nothing else


def read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def script(name: str) -> str:
    """A module after all that it imports, since a widget is given one text and no folder.

    The modules then share a scope, so no two may declare the same name.
    """
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in modules:
            source = read(f"scripts/{name}")
            for imported in _IMPORT.findall(source):
                add(imported)
            modules[name] = _IMPORT.sub("", source)

    add(name)
    return "\n".join(modules.values())


def page(menus: Mapping[str, Any], opening: Mapping[str, Any]) -> Page:
    """The page of `hazari serve`, with its menus and what they are first set to."""
    style, code = read("explorer.css") + read("page.css"), script("page.js")
    given = {"menus": menus, "opening": opening, "phrases": {n: phrases(n) for n in LANGUAGES}}
    # With every < escaped, a profile's name cannot end the element that holds it.
    data = json.dumps(given).replace("<", "\\u003c")
    policy = (
        f"default-src 'none'; script-src '{_hash(code)}'; style-src '{_hash(style)}'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
    )
    return Page(Template(read("page.html")).substitute(style=style, code=code, data=data), policy)


def _hash(text: str) -> str:
    return "sha256-" + b64encode(sha256(text.encode()).digest()).decode()
