"""Seconds and peak memory."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

Row = tuple[str, str, str]
"""The job, what was measured, and the target."""


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def command(*arguments: object) -> tuple[float, float]:
    """The seconds, start-up included, and the peak gigabytes of one `deepepi` command."""
    start, peak = time.perf_counter(), 0
    words = [sys.executable, "-m", "deepepi_core", *map(str, arguments)]
    process = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return time.perf_counter() - start, peak / 1e9


def command_row(job: str, target: str, *arguments: object) -> Row:
    return job, "{:.1f} s, {:.1f} GB".format(*command(*arguments)), target
