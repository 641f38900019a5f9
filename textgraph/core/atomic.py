"""Replace a file all at once, so that a crash leaves either the old one or the new one."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from textgraph.core.errors import TextGraphError


@contextmanager
def replacing(path: Path, private: bool = False, is_result: bool = False) -> Iterator[Path]:
    """Yield an empty sibling file to fill, which takes the place of `path` if the block succeeds.

    A `private` file is readable by its owner alone. Any other keeps the permissions of the one that it replaces.
    If another program has locked `path` meanwhile, a result is kept under a new name, which the error gives.
    """
    target = Path(os.path.realpath(path))  # a symbolic link keeps pointing at the result
    # Hidden, so that one left by kill -9 is never read as a document. Some libraries go by the suffix.
    temporary = target.with_name(f".{target.stem[:40]}.{os.urandom(6).hex()}.partial{target.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise TextGraphError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
        temporary.touch(mode=0o600 if private or target.exists() else 0o666, exist_ok=False)
        yield temporary
        _sync(temporary, os.O_RDWR)
        if target.exists() and not private:
            shutil.copymode(target, temporary)
        try:
            temporary.replace(target)
        except PermissionError as error:
            if not is_result:
                raise
            spare = temporary.rename(unused_name(target))
            raise TextGraphError(f"{path} is open in another program, so the result is saved as {spare}.") from error
    except OSError as error:
        if isinstance(error, BrokenPipeError) or str(error.filename) not in ("None", str(temporary), str(target)):
            raise  # about some other file
        raise write_error(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
    with suppress(OSError):  # Windows and some network disks cannot sync a folder
        _sync(target.parent, os.O_RDONLY)


def unused_name(path: Path) -> Path:
    """The path itself or, if that exists, the first free one such as `name (2).csv`."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(each for each in numbered if not each.exists()) if path.exists() else path


def write_error(path: Path | str, error: OSError) -> TextGraphError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        advice = "Free some space, or choose another disk."
    else:
        advice = "Check that its folder exists, that you may write there, and that no other program has it open."
    return TextGraphError(f"Cannot write {path}: {error.strerror or error}. {advice}")


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
