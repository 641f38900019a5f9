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
_ENCODINGS = "ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252"
_SUPERSETS = {"ascii": "utf-8", "big5hkscs": "cp950"}
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# What each encoding looks like when it is read as Windows-1252.
_MOJIBAKE = {"gb18030": "[À-ÖØ-öø-ÿ][¡-ÿ]{3}|[¡¨][¡-¿]", "utf-8": "â[€‚]|[ÂÃ][¡-¿]"}
GARBLED = re.compile("|".join([*_MOJIBAKE.values(), "锟斤拷", "\ufffd{2}"]))
DAMAGE = "\ufffd"
_MOST_DAMAGE = 0.05  # of a document's characters. With more, it is probably in another encoding


def check_encoding(name: str | None) -> None:
    try:
        "".encode("utf-8" if name is None else name)
    except LookupError, ValueError:
        raise TextGraphError(f"--encoding {name!r} is unknown. Give a name such as gbk, big5 or cp1252.") from None


def encoding_of(path: Path, given: str | None = None) -> str:
    with reading(path), path.open("rb") as file:
        while (sample := file.read(SAMPLE_BYTES)).isascii() and file.peek(1) and file.tell() < limits.MAX_LINE_BYTES:
            pass  # ASCII fits every encoding
        sample += file.read(SAMPLE_BYTES) + (rest := file.readline(limits.MAX_LINE_BYTES + 1))
    limits.check_size(f"A line of {path}", len(rest), limits.MAX_LINE_BYTES, "bytes or more")
    return encoding_in(sample, path, given)


def encoding_in(sample: bytes, path: Path, given: str | None) -> str:
    """The encoding that a byte-order mark states, or else the `given` one, or else chardet's choice."""
    if stated := next((name for mark, name in _MARKS.items() if sample.startswith(mark)), given):
        return stated
    import chardet

    guess = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding="utf-8")
    if (found := guess["encoding"]) is None:
        raise TextGraphError(
            f"{path} is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252, or is damaged. "
            "Save it as UTF-8, or name its encoding, such as: --encoding gbk"
        )
    if found == "cp1252":  # it fits any bytes, so chardet also says this of damaged text, and of English in GBK
        text = sample.decode(found, "replace")
        return next((name for name, look in _MOJIBAKE.items() if re.search(look, text)), found)
    return _SUPERSETS.get(found, found)


def if_it_fits(path: Path, encoding: str | None) -> str | None:
    """An encoding that was given for a whole folder, unless this file cannot be in it."""
    with suppress(TextGraphError):
        return encoding if encoding and DAMAGE not in read_top(path, encoding)[:-1] else None
    return None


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


def read_past_damage(path: Path, encoding: str | None) -> str:
    """Like `read_text`, with `DAMAGE` for a few bad bytes. A table can't be read so, since a separator may be lost."""
    check_file(path, limits.MAX_LINE_BYTES)
    with suppress(OSError):
        text = path.read_text(encoding_of(path, encoding), "replace-damage").removeprefix("\ufeff")
        if text.count(DAMAGE) <= _MOST_DAMAGE * len(text):
            return text
    return read_text(path, encoding)


def read_top(path: Path, encoding: str) -> str:
    """Enough of a file to tell its form. Damage is left for the real reading to report."""
    with reading(path), path.open("rb") as file:
        return file.read(2 * SAMPLE_BYTES).decode(encoding, "replace-damage").removeprefix("\ufeff")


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
codecs.register_error("replace-damage", lambda error: _euro(error, DAMAGE))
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
