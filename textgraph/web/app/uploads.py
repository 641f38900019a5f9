"""Files that a page sends. They land directly in one folder, whole or not at all, and replace nothing."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from textgraph.core.atomic import replacing, unused_name, write_error
from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats import TABLE_SUFFIXES
from textgraph.corpus.formats.documents import DOCUMENT_SUFFIXES
from textgraph.corpus.joining.folder import WORD_LISTS
from textgraph.corpus.lists.class_list import LIST_STEMS

MAX_UPLOAD_BYTES = 512 * limits.MEGABYTE
SUFFIXES = sorted({*TABLE_SUFFIXES, *DOCUMENT_SUFFIXES})
SET_ASIDE = ".removed"  # hidden, so no build reads it
_MAX_NAME_BYTES = 200
# Not hidden, no path, and nothing that Windows takes for a device or a stream.
_PLAIN_NAME = re.compile(r'(?![.~ ]|(?:con|prn|aux|nul|com\d|lpt\d) *\.)[^\\/:*?"<>|\x00-\x1f]+', re.IGNORECASE)
_MEANINGFUL_STEMS = {"corrections", "links", *LIST_STEMS, *(Path(name).stem for name in WORD_LISTS)}


def visible_files(folder: Path) -> list[tuple[str, int | None, int]]:
    """Each entry's name, its size unless it is a folder, and when it changed."""
    found = []
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            with suppress(OSError):
                if not path.name.startswith((".", "~$")):
                    status = path.stat()
                    found.append((path.name, None if path.is_dir() else status.st_size, status.st_mtime_ns))
    return found


async def receive(folder: Path, name: str, body: AsyncIterator[bytes]) -> Path:
    if not _PLAIN_NAME.fullmatch(name) or len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise TextGraphError(f"{name[:60]!r} cannot be a file's name here. Rename the file.")
    if Path(name).suffix.lower() not in SUFFIXES:
        raise TextGraphError(f"{name} is neither a table nor a document. These can be read: {', '.join(SUFFIXES)}.")
    if (folder / name).exists() and Path(name).stem.lower() in _MEANINGFUL_STEMS:  # a number would change its meaning
        raise TextGraphError(f"There is already a {name}. Remove that one first.")
    arriving = folder / f".{id(body)}.upload"
    with replacing(arriving) as scratch, scratch.open("wb") as file:
        async for chunk in body:
            file.write(chunk)
    return arriving.rename(unused_name(folder / name))


def set_aside(folder: Path, name: str) -> None:
    """Take a file out of the corpus without destroying it."""
    if name not in {entry[0] for entry in visible_files(folder)}:
        raise TextGraphError(f"{name} does not exist. Check the name and the current folder.")
    try:
        (folder / SET_ASIDE).mkdir(exist_ok=True)
        (folder / name).rename(unused_name(folder / SET_ASIDE / name))
    except OSError as error:
        raise write_error(folder / name, error) from error
