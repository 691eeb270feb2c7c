"""Where the bundled files, the user's data folder and the cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_BESIDE_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries app.py, pages/ and assets/ in deepepi_app/; a checkout has them at its top.
_INSTALLED = _BESIDE_PACKAGE / "deepepi_app"
APP_ROOT = _INSTALLED if _INSTALLED.is_dir() else _BESIDE_PACKAGE
ASSETS = APP_ROOT / "assets"
RESULTS = ASSETS / "results"


def data_folder() -> Path | None:
    folder = os.environ.get("DEEPEPI_DATA")
    return Path(folder).expanduser() if folder else None


def cache_folder() -> Path:
    folder = os.environ.get("DEEPEPI_CACHE")
    return Path(folder).expanduser() if folder else user_cache_path("deepepi", appauthor=False)


def is_offline() -> bool:
    return os.environ.get("DEEPEPI_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")
