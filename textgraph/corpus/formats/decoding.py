"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.file_checks import check_file, reading

SAMPLE_BYTES = 2**16
_LEGACY = ["utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252"]
_UTF16 = re.compile("\0?(?:[^\0]\0){2}")  # with no mark
_NOT_UTF8 = re.compile("[\udc80-\udcff]{1,2}")
_SURELY_UTF8 = re.compile("[\u2000-\u9fff\ufe00-\U0001ffff]|(?<=[a-zA-Z])[À-ÿ]")  # other encodings seldom give these
# What one encoding looks like when it is read as another.
GARBLED = re.compile("[À-ÖØ-öø-ÿ][¡-ÿ]{3}|â[€‚]|[ÂÃ][¡-¿]|锟斤拷|\ufffd{2}")


def check_encoding(name: str | None) -> None:
    try:
        "".encode("utf-8" if name is None else name)
    except (LookupError, ValueError):
        raise TextGraphError(f"--encoding {name!r} is unknown. Give a name such as gbk, big5 or cp1252.") from None


def encoding_of(path: Path, given: str | None = None) -> str:
    with reading(path), path.open("rb") as file:
        while (sample := file.read(SAMPLE_BYTES)).isascii() and file.peek(1) and file.tell() < limits.MAX_LINE_BYTES:
            pass  # ASCII fits every encoding
        return encoding_in(sample + file.read(SAMPLE_BYTES) + file.readline(limits.MAX_LINE_BYTES), path, given)


def encoding_in(sample: bytes, path: Path, given: str | None) -> str:
    """Valid UTF-8 and marked UTF-16 are read as such even if another is `given`, as a folder holds our files too."""
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    text = sample.decode(errors="surrogateescape")
    faults = len(_NOT_UTF8.findall(text))
    # Damaged UTF-8 is still UTF-8, so that reading it names the fault.
    if not _UTF16.match(text) and (not faults or (not given and faults <= len(_SURELY_UTF8.findall(text)))):
        return "utf-8"
    return given or _legacy_encoding(path, sample)


def _legacy_encoding(path: Path, sample: bytes) -> str:
    import chardet

    if 0 not in sample:  # ASCII lines would outvote a few in Chinese
        sample = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    sample = sample.replace(b"\x80", b"@")  # Windows' euro sign, which would rule out GB18030
    found = chardet.detect(sample, include_encodings=_LEGACY, compat_names=False, no_match_encoding=None)["encoding"]
    if found is None or (found == "cp1252" and GARBLED.search(sample.decode(found, "replace"))):
        raise TextGraphError(
            f"{path} is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252, or is damaged. "
            "Save it as UTF-8, or name its encoding, such as: --encoding gbk"
        )
    return "cp950" if found == "big5hkscs" else found  # Big5 as Windows writes it


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    """Open a file past its byte-order mark, with line ends as they are."""
    with reading(path), io.TextIOWrapper(_BoundedLines(io.FileIO(path)), encoding, "gbk-euro", newline="") as file:
        try:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
        except UnicodeError as error:
            raise TextGraphError(
                f"{path}{_damaged_row(path, encoding)} is not {encoding} text. A character may be cut in half, or "
                f"files in different encodings joined. Retype that part, or name the file's encoding with --encoding."
            ) from error


def read_text(path: Path, encoding: str | None = None, max_bytes: int = limits.MAX_LINE_BYTES) -> str:
    check_file(path, max_bytes)
    with open_text(path, encoding_of(path, encoding)) as file:
        return file.read().replace("\r\n", "\n").replace("\r", "\n")


def read_top(path: Path, encoding: str) -> str:
    """Enough of a file to tell its form. Damage is left for the real reading to report."""
    with reading(path), path.open("rb") as file:
        return file.read(2 * SAMPLE_BYTES).decode(encoding, "replace").removeprefix("\ufeff")


def share_read(file: TextIO, path: Path) -> float:
    return min(1.0, file.buffer.tell() / max(1, path.stat().st_size))


def _damaged_row(path: Path, encoding: str) -> str:
    with suppress(UnicodeError), path.open(encoding=encoding, errors="mark-damage") as file:
        for number, line in enumerate(file, 1):
            before, mark, _ = line.partition("\uffff")
            if mark:
                return f", row {number}: what follows {before[-20:]!r}"
    return ""


def _euro(error: UnicodeError, damage: str | None = None) -> tuple[str, int]:
    """Windows writes € as the byte 0x80 in GBK, which Python's codecs lack."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding.startswith("gb") and error.object[error.start] == 0x80:
        return "€", error.start + 1
    if damage is None:
        raise error
    return damage, error.end


codecs.register_error("gbk-euro", _euro)
codecs.register_error("mark-damage", lambda error: _euro(error, "\uffff"))


class _BoundedLines(io.BufferedReader):
    """Stops an endless line before it fills the memory."""

    line_bytes = 0

    def read1(self, size: int = -1, /) -> bytes:
        block = super().read1(size)
        self.line_bytes = 0 if b"\n" in block or b"\r" in block else self.line_bytes + len(block)
        if self.line_bytes > limits.MAX_LINE_BYTES:
            raise TextGraphError(f"{self.name} has a line over the limit of {limits.MAX_LINE_BYTES:,} bytes. Split it.")
        return block
