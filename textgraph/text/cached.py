"""Caches that several threads may use at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")
_MOST_WORDS = 200_000


class cached(cached_property[T]):  # noqa: N801
    """It lacks the lock that Python 3.11 shares between all instances, and so between all batches."""

    def __get__(self, instance: Any, owner: Any = None) -> T:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.attrname] = self.func(instance)
        return value


class Memo(dict[str, T]):
    """A function's result for each recent word. Looking one up costs half of what it does in `lru_cache`."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        if len(self) >= _MOST_WORDS:
            self.clear()
        value = self[word] = self._function(word)
        return value
