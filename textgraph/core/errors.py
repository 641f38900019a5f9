"""The one error that users see."""

import importlib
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
