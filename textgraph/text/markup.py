"""The tokens that belong to web addresses, HTML, mentions and emoticon codes, and so to no phrase."""

import re

import numpy as np

from textgraph.core.ragged import concatenated_ranges, offsets_of
from textgraph.text.normalisation import HAN
from textgraph.text.tokens import Tokens

_ADDRESS = r"[\w./?=&%#~+:;@-]*"
_MARKUP = re.compile(
    rf"""(?: https?:// | ftp:// | \bwww\. ) {_ADDRESS}
      | (?<![\w.-]) [\w.-]++ (?: (?<=\.com) | (?<=\.org) | (?<=\.gov) | (?<=\.edu) | (?<=\.cn) ) (?: /{_ADDRESS} )?
      | </? [a-z][a-z0-9:]*+ (?: \s [^<>=\n]{{0,40}} = [^<>\n]{{0,500}} )? \s?/?>
      | & (?:amp;)* \#? \w{{2,8}} ;
      | @ [\w{HAN}-]{{1,20}} (?= [:\s] ) | @ \w+
      | \[ [{HAN}]{{1,3}} \]                                      # [泪]
    """,
    re.VERBOSE | re.ASCII,
)
_SIGNS = frozenset(["/", "<", "&", "@", "[", "www", "com", "org", "gov", "edu", "cn"])  # every match has one
_GAPS = ("", " ", "\n")


def is_markup(tokens: Tokens) -> np.ndarray:
    """Spell out again only the rows that have a sign of it, and search those."""
    rows = np.unique(np.searchsorted(tokens.offsets, np.flatnonzero(tokens.where(_SIGNS.__contains__)), "right") - 1)
    places, offsets = concatenated_ranges(tokens.offsets[rows], tokens.offsets[rows + 1])
    words, gaps = np.array(tokens.words, object)[tokens.ids[places]], np.array(_GAPS, object)[tokens.gaps[places]]
    gaps[offsets[:-1]] = "\n<\n"  # no match crosses this, so none spans two rows
    parts = (gaps + words).tolist()
    ends = offsets_of(list(map(len, parts)))[1:]
    matches = np.array([match.span() for match in _MARKUP.finditer("".join(parts) + "\n")], np.int64).reshape(-1, 2)
    covered, _ = concatenated_ranges(*np.searchsorted(ends, matches.T, "right"))
    found = np.zeros(len(tokens.ids), bool)
    found[places[covered]] = True
    return found
