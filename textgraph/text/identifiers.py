"""Phone numbers, ID numbers and e-mail addresses, which no saved model may hold."""

import re
import unicodedata
from hashlib import blake2b

import numpy as np

STAND_INS = NUMBER, EMAIL = "_number_", "_email_"
_LONG_NUMBER = re.compile(r"[0-9](?:[ ()-]{0,2}[0-9]){6,}(?:x(?![a-z]))?")
_ADDRESS = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]++@[a-z0-9-]++(?:\.[a-z0-9-]++)+")


def masked(text: str) -> str:
    """Put a word in each one's place, since having one says something of a text. The text must be normalised."""
    return _LONG_NUMBER.sub(f" {NUMBER} ", _ADDRESS.sub(f" {EMAIL} ", text) if "@" in text else text)


def likely_places(codes: np.ndarray) -> np.ndarray:
    """A place within each identifier of a normalised batch, and a few others. It is much quicker than `masked`."""
    digits = np.flatnonzero(codes - np.uint32(ord("0")) < 10)
    return np.append(digits[:-6][digits[6:] - digits[:-6] <= 6 * 3], np.flatnonzero(codes == ord("@")))


def holds_identifier(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text).lower()
    return masked(plain) != plain


def pseudonym(row_id: str) -> str:
    """A row's id as a model keeps it: hashed, if it could be someone's number or address."""
    if not holds_identifier(row_id):
        return row_id
    digest = blake2b(row_id.encode("utf-8", "surrogatepass"), digest_size=12).digest()
    return "#" + bytes(ord("a") + byte % 26 for byte in digest).decode()


def pseudonyms(ids: list[str]) -> list[str]:
    return list(map(pseudonym, ids)) if holds_identifier("\n".join(ids)) else ids
