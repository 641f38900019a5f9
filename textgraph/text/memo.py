"""A cache of a function's result for each word."""

from collections.abc import Callable

_MOST_WORDS = 200_000


class Memo[T](dict[str, T]):
    """A function's result for each recent word. Looking one up costs half of what it does in `lru_cache`."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        if len(self) >= _MOST_WORDS:
            self.clear()
        value = self[word] = self._function(word)
        return value
