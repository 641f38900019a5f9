"""The one error that users see."""

import importlib
import re
from types import ModuleType


class TextGraphError(ValueError):
    """A problem the user can fix. The message says what was expected, what was found and what to do."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise TextGraphError(
            f"This needs the optional package {module.partition('.')[0]}, which could not be imported ({error}). "
            f'In the textgraph checkout, run: pip install ".[{extra}]"'
        ) from error


def describe(error: Exception) -> str:
    """Any failure, as one message for the user."""
    if isinstance(error, TextGraphError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Earlier results are intact."
    if re.search(r"DLL load failed|\[WinError (?:126|1114)\]", str(error)):
        return (
            "Windows could not load a library, probably because Microsoft's Visual C++ runtime is missing. Install it "
            f"from https://aka.ms/vs/17/release/vc_redist.x64.exe and try again. ({error})"
        )
    if isinstance(error, OSError):
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    return f"textgraph failed unexpectedly ({type(error).__name__}: {error}). Run it again with --debug for details."
