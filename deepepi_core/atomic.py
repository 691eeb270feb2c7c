"""Writing that leaves either the whole result or nothing."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepepi_core.errors import DeepEPIError


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or a new folder, and move it to `target` if the block succeeds."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".writing-", dir=target.parent))
    except OSError as error:
        raise DeepEPIError(f"Cannot write {target}: {error.strerror}.") from error
    try:
        yield scratch / target.name
        (scratch / target.name).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
