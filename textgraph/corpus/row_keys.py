"""A row's key: its id and a digest of its text, such as `1042-t4446ec86a2ba`, or the digest alone if it has no id.

Exports reuse their ids, so an id alone does not say which text a person read. A key does, whatever else is in the
folder. Rows that have the same text and no id cannot be told apart, and share a key.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from textgraph.corpus import limits

ELLIPSIS = "…"
# Short enough for an Excel cell, even if every character is an emoji that counts twice.
EXCERPT_CHARS = limits.EXCEL_CELL_CHARS // 2
_KEY = re.compile(r"(?:(.+)-)?(t[0-9a-f]{12})(?:-([1-9][0-9]{0,8}))?", re.DOTALL).fullmatch


class KeyParts(NamedTuple):
    id: str  # "" if the row has none
    digest: str
    copy: int  # from 1; see `shown_ids`


def text_digest(text: str) -> str:
    """The letter keeps Excel from making it a number."""
    return "t" + hashlib.blake2b(text.strip().encode(errors="replace"), digest_size=6).hexdigest()


def row_key(identifier: str, text: str) -> str:
    """`identifier` may be the user's own id, blank, or one that we made for this text."""
    return joined_key(own_id(identifier, text), text_digest(text))


def joined_key(identifier: str, digest: str) -> str:
    return f"{identifier}-{digest}" if identifier else digest


def split_key(name: str) -> KeyParts | None:
    """None unless the name has the form of a key. A user's own id could have that form too."""
    found = _KEY(name)
    return KeyParts(found[1] or "", found[2], int(found[3] or 1)) if found else None


def own_id(identifier: str, text: str) -> str:
    """The user's own id, from a cell that may hold this text's key instead."""
    parts = split_key(identifier)
    return parts.id if parts and parts.digest == text_digest(text) else identifier


def shown_ids(ids: Sequence[str], texts: Sequence[str]) -> list[str]:
    """The ids that outputs show. A row with none shows its key, numbered from the second copy of its text on."""
    copies, shown = Counter[str](), list(ids)
    for row, (identifier, text) in enumerate(zip(ids, texts, strict=True)):
        if not identifier:
            copies[key := text_digest(text)] += 1
            shown[row] = key if copies[key] == 1 else f"{key}-{copies[key]}"
    return shown


def unique_names(ids: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Each row's id or, where several rows have that id, its key."""
    counts = Counter(ids)
    return [name if counts[name] == 1 else row_key(name, text) for name, text in zip(ids, texts, strict=True)]


def excerpt(text: str) -> str:
    """A text short enough for a spreadsheet cell, which a corpus still accepts as the same text."""
    return text if len(text) <= EXCERPT_CHARS else text[:EXCERPT_CHARS] + ELLIPSIS
