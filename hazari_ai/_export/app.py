"""The files of the app: one page that holds everything, and what a host needs to install it."""

from base64 import b64encode
from hashlib import sha256
from string import Template

from hazari_ai._export.package import BUNDLES

PAGE = "index.html"
MEDIA_TYPES = {
    PAGE: "text/html",
    "service-worker.js": "text/javascript",
    "manifest.webmanifest": "application/manifest+json",
    "icon.png": "image/png",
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
