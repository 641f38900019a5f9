"""Classify texts with graph attention networks."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from textgraph.core.errors import TextGraphError

if TYPE_CHECKING:
    from textgraph.estimator import TextGraphClassifier
    from textgraph.project import Project

if sys.platform == "win32":
    os.add_dll_directory(sys.prefix)  # msvc-runtime puts MSVCP140.dll there, which numba and torch need and lack

__version__ = "0.1.0"
__all__ = ["Project", "TextGraphClassifier", "TextGraphError"]
_HOMES = {"Project": "textgraph.project", "TextGraphClassifier": "textgraph.estimator"}


def __getattr__(name: str) -> Any:
    """Import them on first use, so that the command line starts without NumPy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'textgraph' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
