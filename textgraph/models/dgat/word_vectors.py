"""The network's first vectors, learnt from the text alone. A word's is the sum of its terms', as in fastText."""

import numpy as np
from scipy.sparse import csr_array, hstack

from textgraph.core.linalg import each_entry, floats, product, transposed_product, unit_rows, with_data
from textgraph.core.nodes import Sequences
from textgraph.features.lsa import latent_table
from textgraph.models.dgat import constants as tuned


def term_vectors(words: Sequences, terms: csr_array, summaries: np.ndarray, seed: int) -> np.ndarray:
    """Terms x dimensions. Half says which words stand beside a term, and half which texts it is in.

    `words.vectors` is words x terms. `terms` is rows x terms, and `summaries` has a vector for each of those rows.
    """
    beside = _context_pmi(words)
    by_context = product(beside, latent_table(beside, seed))
    by_topic = transposed_product(terms, summaries) / floats(terms.sum(0) + tuned.TERM_SMOOTHING)[:, None]
    sample = csr_array(words.vectors)[words.ids[:: 1 + len(words.ids) // tuned.AXES_SAMPLE]]
    halves = []
    for table in by_context, by_topic:
        halves.append(table @ principal_axes(product(sample, table), tuned.WORD_DIMENSIONS // 2))
    return np.hstack(halves)


def principal_axes(rows: np.ndarray, count: int) -> np.ndarray:
    """Width x count: the strongest directions, partly whitened, and scaled so that the rows' entries are about 1."""
    strengths, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    axes = (axes / (strengths.clip(0) + 1e-4 * strengths[-1] + 1e-12) ** 0.25)[:, ::-1][:, :count]
    axes = np.pad(axes, [(0, 0), (0, count - axes.shape[1])])
    return floats(axes / max(np.linalg.norm(rows @ axes) / np.sqrt(max(len(rows), 1) * count), 1e-6))


def _context_pmi(words: Sequences) -> csr_array:
    """Terms x (words before, words after): the matrix that word2vec factorises (Levy and Goldberg 2014)."""
    ids, count = words.ids[: tuned.CONTEXT_TOKENS], words.vectors.shape[0]
    owner = np.searchsorted(words.offsets, np.arange(len(ids)), "right")
    pairs = csr_array((count, count), dtype=np.float32)
    for gap in range(1, tuned.CONTEXT_WINDOW + 1):
        same = owner[gap:] == owner[:-gap]
        pairs += csr_array((np.full(same.sum(), 1 / gap, np.float32), (ids[gap:][same], ids[:-gap][same])), pairs.shape)
    common = np.argsort(-np.bincount(ids, minlength=count), kind="stable")[: tuned.CONTEXT_WORDS]
    contexts = hstack([pairs[:, common], pairs.T.tocsr()[:, common]], "csr")
    counts = csr_array(csr_array(words.vectors.T > 0, dtype=np.float32) @ contexts)
    usual = counts.sum(0) ** tuned.CONTEXT_SMOOTHING
    expected = each_entry(counts, counts.sum(1)) * usual[counts.indices] / usual.sum()
    return unit_rows(with_data(counts, floats(np.log(counts.data / expected).clip(0))))
