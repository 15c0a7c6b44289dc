"""Where compiled kernels and quick-trained strategies are kept between runs."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str, base: str | None = None) -> Path | None:
    """A writable folder of this name in the cache, or None if there can be none."""
    root = base or os.environ.get("HAZARI_CACHE") or user_cache_path("hazari_ai", appauthor=False)
    folder = Path(root) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
