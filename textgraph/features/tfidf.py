"""The wide lexical source: sublinear TF-IDF of words, and of character n-grams and word pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import kernel
from textgraph.core.linalg import unit_rows, with_data
from textgraph.core.ragged import offsets_of
from textgraph.text import PUNCTUATION, Tokens
from textgraph.text.spelling import Spellings

_WORD_SHARE = 0.25
_MAX_TERMS = 250_000
_SMALL_CORPUS = 2_000  # below this many rows, a term that only one row has is worth its room


@dataclass
class Tfidf:
    terms: np.ndarray  # sorted hashes; a term's position is its column
    whole: np.ndarray  # bool: the term is a whole word
    counts: np.ndarray  # the corpus rows that hold each term
    rows: int
    fewest_rows: int  # that had to hold a term for it to be kept
    word_share: float  # of a row's squared length

    @classmethod
    def fit(cls, tokens: Tokens) -> "Tfidf":
        spellings = tokens.spellings
        joints, joined = _joints(tokens)
        terms = _distinct(np.concatenate([spellings.terms, joints[joined]]))
        counts = np.zeros(len(terms), np.int64)
        np.add.at(counts, _count(_Lookup(terms), tokens).indices, 1)  # `bincount` would copy them all
        kept = np.sort(np.argsort(-counts, kind="stable")[:_MAX_TERMS])
        fewest_rows = 1 if len(tokens) < _SMALL_CORPUS else 2
        kept = kept[counts[kept] >= fewest_rows]
        whole = np.isin(terms[kept], spellings.whole)
        return cls(terms[kept], whole, counts[kept].astype(np.int32), len(tokens), fewest_rows, _WORD_SHARE)

    @cached_property
    def idf(self) -> np.ndarray:
        return inverse_frequency(self.counts, self.rows)

    def __call__(self, tokens: Tokens) -> csr_array:
        """Each row has length 1, of which whole words have a fixed share."""
        counts = _count(self._lookup, tokens)
        if not len(self.terms) == len(self.whole) == len(self.counts):
            raise ValueError("the vocabulary's arrays differ in length")
        _weigh(counts.indptr, counts.indices, counts.data, self.idf, self.whole, self.word_share)
        return counts

    def of_words(self, spellings: Spellings) -> csr_array:
        """Words x terms: what each word alone is made of. Its own term and its n-grams each have length 1."""
        columns = self._lookup(spellings.terms)
        found = csr_array(
            (columns >= 0, columns.clip(0), spellings.offsets.copy()),
            (len(spellings.chinese), max(len(self.terms), 1)),
            np.float32,
        )
        found.sum_duplicates()
        found.eliminate_zeros()
        found.resize(len(spellings.chinese), len(self.terms))
        whole = self.whole[found.indices]
        grams = unit_rows(with_data(found, found.data * self.idf[found.indices] * ~whole))
        return with_data(found, np.where(whole, np.float32(1), grams.data))

    def corpus_counts(self, spellings: Spellings) -> np.ndarray:
        """For each of the spellings' terms, the corpus rows that hold it."""
        columns = self._lookup(spellings.terms)
        counts = np.zeros(len(columns), self.counts.dtype)
        counts[columns >= 0] = self.counts[columns[columns >= 0]]
        return counts

    @cached_property
    def _lookup(self) -> "_Lookup":
        return _Lookup(self.terms)


class _Lookup:
    """Finds hashes among sorted ones. They are spread evenly, so their top bits lead to them."""

    def __init__(self, terms: np.ndarray) -> None:
        bits = max(len(terms).bit_length(), 1)
        self.terms, self.shift = terms, np.uint64(64 - bits)
        self.starts = offsets_of(np.bincount((terms >> self.shift).view(np.int64), minlength=1 << bits))

    def __call__(self, wanted: np.ndarray) -> np.ndarray:
        """Each one's position, or -1."""
        return np.asarray(_find(self.terms, self.starts, self.shift, wanted))


def inverse_frequency(counts: np.ndarray, rows: int) -> np.ndarray:
    return (np.log((rows + 1) / (counts + 1)) + 1).astype(np.float32)


def _distinct(values: np.ndarray) -> np.ndarray:
    values.sort()
    return values[np.append(True, values[1:] != values[:-1])[: len(values)]]


def _joints(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """For each token, the term that spans it and the one before, and whether there is such a term."""
    wordlike = tokens.kinds != PUNCTUATION
    joined = wordlike & np.roll(wordlike, 1)
    joined[tokens.offsets[tokens.offsets < len(joined)]] = False
    return tokens.spellings.across(np.roll(tokens.ids, 1), tokens.ids), joined


def _count(find: _Lookup, tokens: Tokens) -> csr_array:
    terms, spellings, (joints, joined) = find.terms, tokens.spellings, _joints(tokens)
    joint_columns, columns = np.where(joined, find(joints), np.int32(-1)), find(spellings.terms)
    by_row = np.diff(np.append(0, np.cumsum(np.diff(spellings.offsets)[tokens.ids] + 1))[tokens.offsets])
    room = int(np.minimum(by_row, len(terms)).sum())
    data, indices = np.empty(room, np.float32), np.empty(room, np.int32)
    indptr = np.zeros(len(tokens) + 1, np.int32 if room < 2**31 else np.int64)
    _tally(tokens.ids, tokens.offsets, joint_columns, columns, spellings.offsets, len(terms), data, indices, indptr)
    return csr_array((data[: indptr[-1]], indices[: indptr[-1]], indptr), (len(tokens), len(terms)))


@kernel
def _find(terms: np.ndarray, starts: np.ndarray, shift: np.uint64, wanted: np.ndarray) -> np.ndarray:
    found = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        bucket = np.int64(wanted[at] >> shift)
        found[at] = -1
        for column in range(starts[bucket], starts[bucket + 1]):
            if terms[column] == wanted[at]:
                found[at] = column
    return found


@kernel
def _tally(
    ids: np.ndarray,
    offsets: np.ndarray,
    joint_columns: np.ndarray,
    columns: np.ndarray,
    word_offsets: np.ndarray,
    width: int,
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
) -> None:
    place = np.zeros(width, np.uint64)  # one past where each column was last written
    count, one = np.uint64(0), np.uint64(1)  # an unsigned index needs no test for wrapping round
    for row in range(len(offsets) - 1):
        start = count
        for token in range(offsets[row], offsets[row + 1]):
            end = np.uint64(word_offsets[ids[token] + 1])
            for at in range(np.uint64(word_offsets[ids[token]]), end + one):
                column = columns[at] if at < end else joint_columns[token]
                if column < 0:
                    continue
                if place[np.uint32(column)] > start:
                    data[place[np.uint32(column)] - one] += 1
                else:
                    data[count], indices[count] = 1, column
                    count += one
                    place[np.uint32(column)] = count
        indptr[row + 1] = count


@kernel
def _weigh(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, idf: np.ndarray, whole: np.ndarray, word_share: float
) -> None:
    scales = np.zeros(2)  # of the other terms, and of whole words: a branch between them could not be foreseen
    for row in range(len(indptr) - 1):
        first, last = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        words = others = 0.0
        for at in range(first, last):
            column = np.uint32(indices[at])
            data[at] = idf[column] * (1 + np.log(data[at]) if data[at] > 1 else 1)
            words += data[at] ** 2 * np.float32(whole[column])
            others += data[at] ** 2 * np.float32(not whole[column])
        share = word_share if words and others else 1.0 * (words > 0)
        scales[0], scales[1] = np.sqrt((1 - share) / others), np.sqrt(share / words)
        for at in range(first, last):
            data[at] *= scales[np.uint8(whole[np.uint32(indices[at])])]
