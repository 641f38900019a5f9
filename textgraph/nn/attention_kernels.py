"""Graph attention in one pass over the edges each way, keeping nothing for each edge.

The backward pass recomputes an edge's weight from its two ends and its row's log-normaliser, and its dropout from a
hash. `values` is nodes x heads x width. `sent` and `received`, nodes x heads, are the two halves of an edge's score.
"""

import numpy as np

from textgraph.core.jit import kernel
from textgraph.core.linalg import add_scaled, dot
from textgraph.core.prefetch import prefetch
from textgraph.nn.dropout import survives

Array = np.ndarray
_AHEAD, _CACHE_LINE = 4, 16  # edges; floats


@kernel
def node_scores(values: Array, vector: Array) -> Array:
    count, heads, width = values.shape
    scores = np.empty((count, heads), np.float32)
    for node in range(count):
        for head in range(heads):
            scores[node, head] = dot(values, (node * heads + head) * width, vector, head * width, width)
    return scores


@kernel
def node_scores_backward(values: Array, vector: Array, to_scores: Array, to_values: Array, to_vector: Array) -> None:
    heads, width = vector.shape
    for node in range(len(to_scores)):
        for head in range(heads):
            at = (node * heads + head) * width
            add_scaled(to_values, at, vector, head * width, to_scores[node, head], width)
            add_scaled(to_vector, head * width, values, at, to_scores[node, head], width)


@kernel
def forward(
    rows: tuple[int, int],
    edges: tuple[Array, Array],
    inputs: tuple[Array, Array, Array],
    options: tuple[np.float32, float, int],
    out: Array,
    log_totals: Array,
) -> None:
    (indptr, indices), (values, sent, received), (slope, rate, seed) = edges, inputs, options
    count, heads, width = values.shape
    peak, total, weight = np.empty(heads, np.float32), np.empty(heads, np.float32), np.empty(heads, np.float32)
    for row in range(rows[0], rows[1]):
        peak[:], total[:] = -np.inf, 0
        for edge in range(indptr[row], indptr[row + 1]):
            for head in range(heads):
                peak[head] = max(peak[head], sent[np.uint32(indices[edge]), head])
        for head in range(heads):
            peak[head] = _leaky(peak[head] + received[row, head], slope)
        for edge in range(indptr[row], indptr[row + 1]):
            source = np.uint32(indices[edge])
            coming = indices[min(edge + _AHEAD, len(indices) - 1)]
            for at in range(0, heads * width, _CACHE_LINE):
                prefetch(values, coming * heads * width + at)
            for head in range(heads):
                weight[head] = _exp(_leaky(sent[source, head] + received[row, head], slope) - peak[head])
                total[head] += weight[head]
            if rate:
                for head in range(heads):
                    weight[head] *= survives(seed, (row * count + source) * heads + head, rate)
            for head in range(heads):
                add_scaled(
                    out, (row * heads + head) * width, values, (source * heads + head) * width, weight[head], width
                )
        for head in range(heads):
            log_totals[row, head] = peak[head] + np.log(total[head])
            scale = np.float32(1) / (np.float32(1 - rate) * max(total[head], np.float32(1e-30)))
            for at in range(width):
                out[row, head, at] *= scale


@kernel
def row_facts(received: Array, log_totals: Array, out: Array, to_out: Array) -> Array:
    """Pack what the backward pass reads of each row, so that an edge costs one trip to memory for all three."""
    count, heads, width = out.shape
    facts = np.empty((count, 3, heads), np.float32)
    for row in range(count):
        for head in range(heads):
            at = (row * heads + head) * width
            facts[row, 0, head], facts[row, 1, head] = received[row, head], log_totals[row, head]
            facts[row, 2, head] = dot(out, at, to_out, at, width)  # the softmax's gradient subtracts this
    return facts


@kernel
def backward(
    sources: tuple[int, int],
    reversed_edges: tuple[Array, Array],
    inputs: tuple[Array, Array, Array, Array],
    options: tuple[np.float32, float, int],
    to_values: Array,
    to_sent: Array,
) -> Array:
    """Fill the gradients of a range of sources, and return their part of the gradient of `received`."""
    (indptr, indices), (values, sent, facts, to_out), (slope, rate, seed) = reversed_edges, inputs, options
    count, heads, width = values.shape
    to_received = np.zeros((len(facts), heads), np.float32)
    weight, bend, kept = np.empty(heads, np.float32), np.empty(heads, np.float32), np.ones(heads, np.float32)
    scale = np.float32(1 / (1 - rate))
    for source in range(sources[0], sources[1]):
        for edge in range(indptr[source], indptr[source + 1]):
            row = np.uint32(indices[edge])
            coming = indices[min(edge + _AHEAD, len(indices) - 1)]
            for at in range(0, heads * width, _CACHE_LINE):
                prefetch(to_out, coming * heads * width + at)
            prefetch(facts, coming * 3 * heads)
            prefetch(facts, (coming + 1) * 3 * heads - 1)
            prefetch(to_received, coming * heads)
            for head in range(heads):
                score = sent[source, head] + facts[row, 0, head]
                weight[head] = _exp(_leaky(score, slope) - facts[row, 1, head])
                bend[head] = slope + (np.float32(1) - slope) * np.float32(score > 0)
            if rate:
                for head in range(heads):
                    kept[head] = scale * survives(seed, (row * count + source) * heads + head, rate)
            for head in range(heads):
                at_row, at_source = (row * heads + head) * width, (source * heads + head) * width
                to_weight = kept[head] * dot(to_out, at_row, values, at_source, width)
                add_scaled(to_values, at_source, to_out, at_row, weight[head] * kept[head], width)
                to_score = weight[head] * (to_weight - facts[row, 2, head]) * bend[head]
                to_sent[source, head] += to_score
                to_received[row, head] += to_score
    return to_received


@kernel
def _leaky(score: np.float32, slope: np.float32) -> np.float32:
    return max(score, slope * score)


@kernel
def _exp(power: np.float32) -> np.float32:
    """exp of a power that is at most about 0, to float32's precision. The C library's makes a pass a quarter slower."""
    twos = max(power, np.float32(-80)) * np.float32(1.4426950408889634)
    whole = np.floor(twos + np.float32(0.5))
    rest = (twos - whole) * np.float32(0.6931471805599453)
    series = np.float32(1 / 120) + rest * np.float32(1 / 720)
    series = np.float32(1 / 6) + rest * (np.float32(1 / 24) + rest * series)
    series = np.float32(1) + rest * (np.float32(1) + rest * (np.float32(1 / 2) + rest * series))
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)
