"""Checks that every reader makes before and while it opens a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits


def check_file(path: Path, max_bytes: int) -> None:
    with reading(path):
        if not path.exists():
            raise TextGraphError(f"{path} does not exist. Check the name and the current folder.")
        if not path.is_file():
            raise TextGraphError(f"{path} is a folder, a pipe or a device, but a saved file is needed here.")
        limits.check_size(path, path.stat().st_size, max_bytes)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TextGraphError(f"Cannot read {path}: {error.strerror or error}.") from error


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Name the file when a format's library fails on it: each has many exception types of its own."""
    try:
        yield
    except TextGraphError, MemoryError:
        raise
    except Exception as error:
        raise TextGraphError(
            f"{path} cannot be read as {kind} ({error}). It may be damaged or have a password; save a new copy."
        ) from error


def check_unpacked_size(path: Path, max_xml_bytes: int) -> None:
    """Refuse an Office file by its zip directory, before anything is inflated."""
    import zipfile

    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    xml_bytes = sum(part.file_size for part in parts if "/media/" not in part.filename)
    limits.check_size(path, xml_bytes, max_xml_bytes, "bytes when unpacked")
    limits.check_size(path, sum(part.file_size for part in parts), 2 * limits.MAX_DOCUMENT_BYTES, "bytes when unpacked")
