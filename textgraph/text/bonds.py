"""How firmly a token can be held to the one before it, and the parts that it can play in a phrase."""

import numpy as np

from textgraph.core.jit import inlined
from textgraph.text import marks as mark
from textgraph.text.kinds import Kind

(
    BREAK,  # no phrase crosses it
    APART,  # at the edge of a name or of an aside
    LOOSE,  # between a verb and its subject or object
    TIGHT,  # within a compound noun
    CLOSE,  # within what may be a name, or a word that the dictionary lacks
    BOUND,  # no phrase starts or ends here
) = range(6)
(
    NO_PART,
    ASIDE,  # an adverb, a word of time or position, or a lone verb: a poor edge, and nothing by itself
    STRAY,  # characters that the segmenter could make no sure word of
    PREDICATE,
    NOUN,
    NAME,  # one that was bound here
) = range(6)

PARTS = np.zeros(len(Kind), np.uint8)
PARTS[[Kind.ADVERB, Kind.CIRCUMSTANCE]] = ASIDE
PARTS[[Kind.VERB, Kind.ADJECTIVE]] = PREDICATE
PARTS[[Kind.NOUN, Kind.VERBAL_NOUN, Kind.NAME, Kind.TERM, Kind.UNLISTED, Kind.ALPHABETIC]] = NOUN


@inlined
def is_unsure(kind: int, marks: int) -> bool:
    """Whether a Chinese token may well be part of a word that the dictionary lacks."""
    rare = not marks & mark.FAMILIAR and kind != Kind.TERM and (kind == Kind.UNLISTED or not marks & mark.LONG)
    return bool(marks & mark.CHINESE and (rare or (marks & mark.LONE and PARTS[kind] == NOUN)))
