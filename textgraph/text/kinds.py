"""The few parts of speech that keywords need, and how each tagger's tags map onto them."""

import re
from enum import IntEnum


class Kind(IntEnum):
    """What a token is. The numbers are saved with a corpus, so they never change."""

    PUNCTUATION = 0
    STOP = 1
    FUNCTION = 2  # pronouns, prepositions, particles, measure words: grammar that is on no stop list
    NUMBER = 3
    ADVERB = 4
    ADJECTIVE = 5
    VERB = 6
    VERBAL_NOUN = 7
    NOUN = 8
    NAME = 9  # people, places, organisations
    TERM = 10  # technical terms, abbreviations and the user's own entries
    UNLISTED = 11  # a Chinese word that the dictionary lacks
    ALPHABETIC = 12  # a word in any other script, with no telling ending
    CIRCUMSTANCE = 13  # words of time and position


PUNCTUATION = int(Kind.PUNCTUATION)
STOP = int(Kind.STOP)

# jieba's tags and LTP's both descend from the Peking University set, so one table serves.
_TAGS = {
    Kind.NUMBER: "m",
    Kind.ADVERB: "d ad vd",
    Kind.ADJECTIVE: "a b z",
    Kind.VERB: "v i",
    Kind.VERBAL_NOUN: "vn an l",
    Kind.NOUN: "n s g k h",
    Kind.NAME: "nr ns nt nh ni",
    Kind.TERM: "nz j",
    Kind.UNLISTED: "x zg",
    Kind.ALPHABETIC: "eng ws",
    Kind.CIRCUMSTANCE: "t f nd",
}
_KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
# Nothing tags English, but these endings seldom mislead. The look-behinds spare "supply", "family" and "exceed".
_ENGLISH_ENDING = re.compile(
    "(?:(?P<ADVERB>(?<![abfiop])ly|[ai]bly)|(?P<VERB>(?<!e)ed)|(?P<ADJECTIVE>ous|ful|less|ical))$"
)


def kind_of_tag(tag: str) -> Kind:
    """Map a jieba tag by its longest known prefix, so that `nrfg` is a name and `vg` a verb."""
    return _KINDS.get(tag) or _KINDS.get(tag[:2]) or _KINDS.get(tag[:1], Kind.FUNCTION)


def kind_of_spelling(word: str) -> Kind:
    """Sort a token that is not Chinese by its characters alone."""
    if len(word) > 5 and (ending := _ENGLISH_ENDING.search(word)):
        return Kind[str(ending.lastgroup)]
    if any(map(str.isalpha, word)):
        return Kind.ALPHABETIC
    return Kind.NUMBER if any(map(str.isalnum, word)) else Kind.PUNCTUATION
