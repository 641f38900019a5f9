"""The tokens that belong to web addresses, HTML, mentions and emoticon codes, and so to no phrase."""

import re

import numpy as np

from textgraph.core.ragged import concatenated_ranges
from textgraph.text.characters import text_of
from textgraph.text.tokens import Tokens

_ADDRESS = r"[\w./?=&%#~+:;@-]*"
_MARKUP = re.compile(
    rf"""(?: https?:// | ftp:// | \bwww\. ) {_ADDRESS}
      | (?<![\w.-]) [\w.-]++ (?: (?<=\.com) | (?<=\.org) | (?<=\.gov) | (?<=\.edu) | (?<=\.cn) ) (?: /{_ADDRESS} )?
      | </? [a-z][a-z0-9:]*+ (?: [ ] [^<>=\n]{{0,40}} = [^<>\n]{{0,500}} )? [ ]?/?>
      | & (?:amp;)* \#? \w{{2,8}} ;
      | @ (?u:[\w-]){{1,20}} (?= [:\s] ) | @ \w+
      | \[ (?u:[^\W\x00-\x7f]){{1,3}} \]                            # [泪]
    """,
    re.VERBOSE | re.ASCII,
)
SIGNS = ("<", "&", "@", "[", "http", "https", "ftp", "www", "com", "org", "gov", "edu", "cn")  # every match has one


def is_markup(tokens: Tokens, is_sign: np.ndarray) -> np.ndarray:
    """Spell out again only the rows that have a sign of it, and search those. No match spans two lines."""
    found, signs = np.zeros(len(tokens.ids), bool), np.flatnonzero(is_sign)
    if len(signs):
        rows = np.unique(np.searchsorted(tokens.offsets, signs, "right") - 1)
        places, _ = concatenated_ranges(tokens.offsets[rows], tokens.offsets[rows + 1])
        text = tokens.spelt_out(places)
        matches = np.array([match.span() for match in _MARKUP.finditer(text_of(text.codes) + "\n")], np.int64)
        covered, _ = concatenated_ranges(*np.searchsorted(text.ends, matches.reshape(-1, 2).T, "right"))
        found[places[covered]] = True
    return found
