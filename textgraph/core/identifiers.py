"""Phone numbers, ID numbers and e-mail addresses, which no saved model and no shared page may hold."""

import re
import unicodedata
from hashlib import blake2b

import numpy as np

STAND_INS = NUMBER, EMAIL = "_number_", "_email_"
REDACTED = "***"
_DATE = r"(?:19|20)[0-9]{2}[./-][01]?[0-9][./-][0-3]?[0-9](?![0-9])"
# Seven digits make a number. Dates and decimals have dots and slashes too, so with those it takes nine.
_LONG_NUMBER = re.compile(
    rf"(?:(?<![0-9])(?<![0-9][./])(?!{_DATE})[0-9](?:[ ()./·_–—-]{{0,2}}[0-9]){{8,}}|[0-9](?:[ ()-]{{0,2}}[0-9]){{6,}})"
    "(?:x(?![a-z]))?"
)
_IS_DATE = re.compile(rf"{_DATE}(?: [0-9]{{1,2}})?").fullmatch
_PLAIN = {0x3000: 0x20} | {code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F)}
_PLAIN |= {code: code + 0x20 for code in range(ord("A"), ord("Z") + 1)}
_IS_CODE = re.compile(r"[A-Za-z0-9_.:/-]*").fullmatch
_ADDRESS = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]++@[a-z0-9-]++(?:\.[a-z0-9-]++)+")


def masked(text: str) -> str:
    """Put a word in each one's place, since having one says something of a text. The text must be normalised."""
    return _LONG_NUMBER.sub(f" {NUMBER} ", _ADDRESS.sub(f" {EMAIL} ", text) if "@" in text else text)


def redacted(text: str) -> str:
    """A text as its writer typed it, for people to read, with `REDACTED` for each identifier."""
    for pattern in _ADDRESS, _LONG_NUMBER:
        for found in reversed(list(pattern.finditer(text.translate(_PLAIN)))):  # which keeps every character's place
            if not _IS_DATE(found[0]):
                text = text[: found.start()] + REDACTED + text[found.end() :]
    return text


def likely_places(codes: np.ndarray) -> np.ndarray:
    """A place within each identifier of a normalised batch, and a few others. It is much quicker than `masked`."""
    digits = np.flatnonzero(codes - np.uint32(ord("0")) < 10)
    return np.append(digits[:-6][digits[6:] - digits[:-6] <= 6 * 3], np.flatnonzero(codes == ord("@")))


def holds_identifier(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text).lower()
    return masked(plain) != plain


def may_be_personal(row_id: str) -> bool:
    """Anything but a short code could be someone's number, name or address."""
    return not _IS_CODE(row_id) or holds_identifier(row_id)


def pseudonym(row_id: str) -> str:
    """A row's id as a model keeps it: hashed, if it could be someone's number or address."""
    if not holds_identifier(row_id):
        return row_id
    digest = blake2b(row_id.encode("utf-8", "surrogatepass"), digest_size=12).digest()
    return "#" + bytes(ord("a") + byte % 26 for byte in digest).decode()


def pseudonyms(ids: list[str]) -> list[str]:
    return list(map(pseudonym, ids)) if holds_identifier("\n".join(ids)) else ids
