"""Where housesim keeps what it can always compute again: compiled kernels, and solved games."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path | None:
    """The cache's folder of this name, or None if it cannot be made."""
    folder = Path(os.environ.get("HOUSESIM_CACHE") or user_cache_path("housesim", appauthor=False), name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder
