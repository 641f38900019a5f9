"""Skip-gram word vectors, trained by gensim on all the corpus's text."""

import zlib
from dataclasses import dataclass

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.linalg import unit_rows
from textgraph.text import PUNCTUATION, Tokens

_LONGEST = 10_000  # gensim drops a text's words past this
_WORDS_TO_READ = 4_000_000


@dataclass(frozen=True)
class Settings:
    dimensions: int = 100
    window: int = 10
    passes: int = 40  # at most; a large corpus gets fewer


def word_vectors(tokens: Tokens, words: list[str], settings: Settings, seed: int) -> np.ndarray:
    """Return a centred vector of length 1 for each of `words`, or zeros for one that is too rare to learn."""
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise TextGraphError(
            f"This recipe needs word2vec from gensim, which could not be imported ({error}). gensim is installed with "
            "textgraph on Python 3.11 to 3.13 only. Use one of those, or the default model, which doesn't need it."
        ) from error

    spelt, wordlike = np.array(tokens.words, object)[tokens.ids], tokens.kinds != PUNCTUATION
    texts = (
        spelt[start:end][wordlike[start:end]].tolist()
        for start, end in zip(tokens.offsets[:-1], tokens.offsets[1:], strict=True)
    )
    chunks = [text[start : start + _LONGEST] for text in texts for start in range(0, len(text), _LONGEST)]
    vectors = np.zeros((len(words), settings.dimensions), np.float32)
    if not words:
        return vectors
    total = int(wordlike.sum())
    learnt = Word2Vec(
        chunks,
        vector_size=settings.dimensions,
        window=settings.window,
        epochs=min(settings.passes, max(2, _WORDS_TO_READ // total)),
        min_count=2 if np.bincount(tokens.ids[wordlike]).max() > 20 else 1,
        sg=1,
        workers=1,  # more would not repeat
        seed=seed,
        hashfxn=lambda word: zlib.crc32(word.encode()),
    ).wv
    known = [column for column, word in enumerate(words) if word in learnt.key_to_index]
    if known:
        found = learnt[[words[column] for column in known]]
        vectors[known] = unit_rows(found - found.mean(0))
    return vectors
