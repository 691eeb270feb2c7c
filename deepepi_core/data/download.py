"""Fetching outside files into the cache, whole or not at all."""

import gzip
import zipfile
import zlib
from pathlib import Path

from deepepi_core.atomic import atomic_path
from deepepi_core.data.registry import CHAIN_LICENCE, CHAINS, Download, Resource
from deepepi_core.errors import DeepEPIError
from deepepi_core.paths import is_offline
from deepepi_core.progress import Progress, log, silent

TIMEOUT_SECONDS = 30.0


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, progress: Progress) -> None:
        self.progress, self.total, self.done = progress, 0, 0

    def update(self, count: int) -> None:
        self.done += count
        if self.total:
            self.progress(min(self.done / self.total, 1))

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.progress(1)


def _holds(path: Path, text: str) -> bool:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(archive.namelist()[0]) as member:
            content = member.read(10_000)
    else:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    opening = content[:10_000]
    return text.encode() in opening and b"<html" not in opening.lower()


def fetch(resource: Resource, progress: Progress = silent) -> Path:
    """The file's path, after downloading it if it is not at hand."""
    if found := resource.locate():
        return found
    name = resource.cache_path.name
    if not resource.url:
        raise DeepEPIError(f"{resource.path} is needed. Point DEEPEPI_DATA at a folder that holds it.")
    by_hand = f"save {resource.url} as {resource.cache_path}"
    if is_offline():
        raise DeepEPIError(f"{name} is needed, and DEEPEPI_OFFLINE forbids downloads. Unset it, or {by_hand}")
    import pooch
    import requests

    if resource in CHAINS.values():
        log.warning(CHAIN_LICENCE)
    log.info("Downloading %s", resource.url)
    downloader = pooch.HTTPDownloader(progressbar=_Bar(progress), chunk_size=1 << 18, timeout=TIMEOUT_SECONDS)
    with atomic_path(resource.cache_path) as scratch:
        try:
            downloader(resource.url, str(scratch), None)
            whole = (
                pooch.file_hash(scratch, "md5") == resource.md5
                if resource.md5
                else _holds(scratch, resource.expected_text)
            )
        except requests.RequestException as error:
            raise DeepEPIError(
                f"The download of {name} failed ({type(error).__name__}). Check your connection and try again, "
                f"or {by_hand}"
            ) from error
        except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError):
            whole = False
        if not whole:
            raise DeepEPIError(f"{name} arrived damaged and was discarded. Try again, or {by_hand}")
    return resource.cache_path


def fetch_all(download: Download, progress: Progress = silent) -> None:
    count = len(download.resources)
    for done, resource in enumerate(download.resources):

        def overall(share: float, done: int = done) -> None:
            progress((done + share) / count)

        fetch(resource, overall)


def place_of(download: Download) -> str:
    """`downloaded`, `in DEEPEPI_DATA` or `not on disk`."""
    if not all(resource.locate() for resource in download.resources):
        return "not on disk"
    return "downloaded" if any(resource.cache_path.exists() for resource in download.resources) else "in DEEPEPI_DATA"


def remove(download: Download) -> None:
    """Free the cache's copy. DEEPEPI_DATA is never touched."""
    for resource in download.resources:
        resource.cache_path.unlink(missing_ok=True)
