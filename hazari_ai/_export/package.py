"""The files of the JavaScript package."""

import base64
import json
from pathlib import Path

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


def package_files(data: bytes) -> dict[str, bytes]:
    """The data is a module, and not a file to fetch, so that every bundler and runtime finds it."""
    return {
        DATA_FILE: b'export default "' + base64.b64encode(data) + b'";\n',
        "engine/index.js": (BUNDLES / "engine.js").read_bytes(),
        "engine/index.d.ts": _TYPES.encode(),
        "engine/types.d.ts": (BUNDLES / "types.d.ts").read_bytes(),
        "engine/package.json": json.dumps(_MANIFEST, indent=2).encode() + b"\n",
    }
