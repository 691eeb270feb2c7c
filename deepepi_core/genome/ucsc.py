"""Sequence from UCSC's API, for a few pairs."""

import threading
import time

from deepepi_core import limits
from deepepi_core.atomic import atomic_path
from deepepi_core.paths import cache_folder
from deepepi_core.progress import log

API = "https://api.genome.ucsc.edu/getData/sequence"
SECONDS_BETWEEN_REQUESTS = 1.0
TIMEOUT_SECONDS = 10.0

_turn = threading.Lock()  # the rate limit holds across all visitors
_last_request = float("-inf")


class Ucsc:
    """Serves one job: earlier replies from the cache and, if `may_ask`, a few new ones."""

    name = "UCSC"

    def __init__(self, may_ask: bool) -> None:
        self.may_ask = may_ask
        self.requests_left = limits.UCSC_ELEMENTS if may_ask else 0

    def fetch(self, chrom: str, start: int, end: int) -> str | None:
        saved = cache_folder() / "ucsc" / f"{chrom}_{start}_{end}.txt"
        if saved.is_file():
            return saved.read_text()
        if not self.requests_left:
            return None
        self.requests_left -= 1
        sequence = _ask(chrom, start, end)
        if sequence is None:
            self.requests_left = 0  # an unreachable server would cost a timeout for every element
            return None
        with atomic_path(saved) as scratch:
            scratch.write_text(sequence)
        return sequence


def _ask(chrom: str, start: int, end: int) -> str | None:
    global _last_request
    import requests

    log.info("Asking UCSC for the sequence of %s:%d-%d (DEEPEPI_OFFLINE=1 prevents this)", chrom, start + 1, end)
    with _turn:
        time.sleep(max(0.0, _last_request + SECONDS_BETWEEN_REQUESTS - time.monotonic()))
        try:
            reply = requests.get(f"{API}?genome=hg19;chrom={chrom};start={start};end={end}", timeout=TIMEOUT_SECONDS)
            reply.raise_for_status()
            sequence = str(reply.json()["dna"])
        except (requests.RequestException, KeyError, TypeError):
            log.warning("UCSC did not answer.")
            return None
        finally:
            _last_request = time.monotonic()
    return sequence if len(sequence) == end - start else None
