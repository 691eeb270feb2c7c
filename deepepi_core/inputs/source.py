"""A file on disk, an upload or pasted text, opened the same way."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from deepepi_core import limits
from deepepi_core.errors import DeepEPIError


@dataclass(frozen=True)
class Source:
    name: str
    content: Path | bytes
    most_rows: int = limits.FILE_ROWS
    most_bytes: int = limits.FILE_DECOMPRESSED_BYTES

    def error(self, cause: str, line: int | None = None) -> DeepEPIError:
        return DeepEPIError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    def too_large(self) -> DeepEPIError:
        return self.error(f"it unpacks to more than the limit of {self.most_bytes // 10**6:,} MB. Split it.")

    def open(self) -> io.BufferedReader:
        if isinstance(self.content, bytes):
            return io.BufferedReader(io.BytesIO(self.content))
        try:
            return self.content.open("rb")
        except OSError as error:
            raise self.error(f"{error.strerror}.") from error

    def lines(self, file: io.BufferedReader | None = None) -> Iterator[str]:
        """Each line of the text, unpacked if it is gzipped."""
        with file or self.open() as raw:
            unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            size = 0
            try:
                with io.TextIOWrapper(unpacked, encoding="utf-8-sig") as text:
                    while line := text.readline(limits.LINE_CHARACTERS):
                        size += len(line)
                        if size > self.most_bytes:
                            raise self.too_large()
                        if len(line) == limits.LINE_CHARACTERS:
                            raise self.error(f"a line is over the limit of {limits.LINE_CHARACTERS:,} characters.")
                        yield line
            except UnicodeDecodeError as error:
                raise self.error("this is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from error
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.error("the gzip file is damaged or cut short.") from error


SourceLike = Source | Path | str


def as_source(source: SourceLike) -> Source:
    """A string is a path, and `-` is standard input."""
    if isinstance(source, Source):
        return source
    if source == "-":
        return Source("standard input", sys.stdin.buffer.read())
    return Source(str(source), Path(source).expanduser())


def uploaded(name: str, content: bytes | str) -> Source:
    """What a visitor of the app uploads or pastes, under the app's limits."""
    data = content.encode() if isinstance(content, str) else content
    return Source(name, data, limits.APP_ROWS, limits.APP_DECOMPRESSED_BYTES)
