"""The files that an export writes: the JavaScript package, and the app with what installs it."""

import base64
import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template

from hazari_ai._version import __version__

BUNDLES = Path(__file__).with_name("bundles")
DATA_FILE = "engine/packed.js"

_TYPES = """import type { Hazari } from "./types.js";

export type * from "./types.js";
/** Start the engine. It needs no network, and no file but those of this package. */
export function load(): Promise<Hazari>;
"""
_MANIFEST = {
    "name": "hazari-ai",
    "version": __version__,
    "description": "Advice, bots and a referee for the card game Hazari",
    "type": "module",
    "main": "index.js",
    "types": "index.d.ts",
    "exports": {"types": "./index.d.ts", "default": "./index.js"},
    "engines": {"node": ">=20"},
}
PAGE = "index.html"
MEDIA_TYPES = {
    PAGE: "text/html",
    "service-worker.js": "text/javascript",
    "manifest.webmanifest": "application/manifest+json",
    "icon.png": "image/png",
}


def package_files(data: bytes) -> dict[str, bytes]:
    """The data is a module, and not a file to fetch, so that every bundler and runtime finds it."""
    return {
        DATA_FILE: b'export default "' + base64.b64encode(data) + b'";\n',
        "engine/index.js": (BUNDLES / "engine.js").read_bytes(),
        "engine/index.d.ts": _TYPES.encode(),
        "engine/types.d.ts": (BUNDLES / "types.d.ts").read_bytes(),
        "engine/package.json": json.dumps(_MANIFEST, indent=2).encode() + b"\n",
    }


def app_files(data: bytes) -> dict[str, bytes]:
    """By name. `data` is the engine's, which the page hands to its worker."""
    files = {name: (BUNDLES / name).read_bytes() for name in MEDIA_TYPES}
    template, check, script, style, worker = (
        (BUNDLES / name).read_text(encoding="utf-8")
        for name in (PAGE, "check.js", "app.js", "app.css", "worker.js")
    )
    # The page may run its own scripts, and can send nothing anywhere.
    policy = (
        f"default-src 'none'; script-src {_hash(check)} {_hash(script)} 'wasm-unsafe-eval'; "
        f"style-src {_hash(style)}; worker-src 'self' blob:; manifest-src 'self'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'none'"
    )
    texts = {"policy": policy, "check": check, "script": script, "style": style, "worker": worker}
    page = Template(template).substitute(
        texts, icon=b64encode(files["icon.png"]).decode(), engine=b64encode(data).decode()
    )
    return files | {PAGE: page.encode()}


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
