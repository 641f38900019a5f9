"""The chain from each released format to the next. A step sees stored objects, and never today's classes."""

from typing import Any

from textgraph.storage.migrations import to_format_2, to_format_3
from textgraph.storage.schema import rewrite

_STEPS = [to_format_2.upgrade, to_format_3.upgrade]
FORMAT_VERSION = len(_STEPS) + 1


def migrate(stored: Any, version: int) -> Any:
    for step in _STEPS[version - 1 :]:
        stored = rewrite(stored, step)
    return stored
