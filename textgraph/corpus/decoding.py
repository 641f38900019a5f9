"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.files import check_file, reading

ENCODINGS = ["utf_8", "gb18030", "utf_16", "cp1252"]
SAMPLE_BYTES = 2**16


def check_encoding(name: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if name is None else name)
    except (LookupError, ValueError):
        raise TextGraphError(
            f"--encoding {name!r} is not a text encoding. Give a name such as utf-8, gbk, big5, utf-16 or cp1252."
        ) from None


def encoding_of(path: Path, given: str | None = None) -> str:
    from charset_normalizer import from_bytes

    if given:
        return given
    with reading(path):
        sample = _sample(path)
    match = from_bytes(sample, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise TextGraphError(f"{path} is not text in UTF-8, GB18030, UTF-16 or Windows-1252. Save it as UTF-8.")
    return match.encoding


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    """Open a file past its byte-order mark, with line ends as they are."""
    with reading(path), io.TextIOWrapper(_BoundedLines(io.FileIO(path)), encoding, newline="") as file:
        try:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
        except UnicodeError as error:
            raise TextGraphError(
                f"{path} starts as {encoding} text but is not, near byte {file.buffer.tell():,}. "
                "It may be cut short or joined from files in different encodings. Save it again as UTF-8."
            ) from error


def read_text(path: Path, encoding: str | None = None) -> str:
    check_file(path, limits.MAX_LINE_BYTES)
    with open_text(path, encoding_of(path, encoding)) as file:
        return file.read().replace("\r\n", "\n").replace("\r", "\n")


def share_read(file: TextIO, path: Path) -> float:
    return min(1.0, file.buffer.tell() / max(1, path.stat().st_size))


def _sample(path: Path) -> bytes:
    """Whole lines from the first stretch that is not ASCII, since ASCII fits nearly every encoding."""
    with path.open("rb") as file:
        while (block := file.read(SAMPLE_BYTES)) and block.isascii():
            pass
        block += file.read(SAMPLE_BYTES // 4) + file.readline(limits.MAX_LINE_BYTES)
        if block.startswith(codecs.BOM_UTF16_LE):
            block += file.read(len(block) % 2)  # the other half of the line end
        return block


class _BoundedLines(io.BufferedReader):
    """Stops an endless line before it fills the memory."""

    line_bytes = 0

    def read1(self, size: int = -1, /) -> bytes:
        block = super().read1(size)
        self.line_bytes = 0 if b"\n" in block or b"\r" in block else self.line_bytes + len(block)
        if self.line_bytes > limits.MAX_LINE_BYTES:
            raise TextGraphError(f"{self.name} has a line over the limit of {limits.MAX_LINE_BYTES:,} bytes. Split it.")
        return block
