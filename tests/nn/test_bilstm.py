import numpy as np
import torch
from torch.testing import assert_close

from tests.toy_graphs import noise, randomised
from textgraph.core.devices import CPU
from textgraph.core.nodes import Nodes, Sequences, Supervision
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.models.papers.trainer.fit import fit
from textgraph.nn.bilstm import BiLstm, Steps

VECTORS = noise(10, 8).numpy()


def sequences(texts):
    return Sequences(np.concatenate(texts).astype(np.int32), np.cumsum([0, *map(len, texts)]), VECTORS)


def read(model, *texts):
    return model(Steps(sequences(texts), np.arange(len(texts)), CPU))


def test_padding_and_buckets_change_nothing():
    model, random = randomised(BiLstm(8, 4)), np.random.default_rng(0)
    texts = [random.integers(10, size=size) for size in (3, 1, 20, 8, 64)]
    for text, found in zip(texts, read(model, *texts), strict=True):
        words = model.narrow(torch.nn.functional.layer_norm(torch.tensor(VECTORS[text]), [8]))
        assert_close(found, torch.cat([model.onward(words)[0].mean(0), model.backward(words.flip(0))[0].mean(0)]))


def test_an_empty_text_gives_zeros():
    assert not read(BiLstm(8, 4), [], []).any()


def test_the_tail_of_a_very_long_text_counts():
    first, second = read(randomised(BiLstm(8, 4)), [0] * 200_000 + [1] * 500, [0] * 200_000 + [2] * 500)
    assert (first - second).abs().max() > 1e-4


def test_it_learns_word_order():
    texts = [np.random.default_rng(seed).permutation(4) for seed in range(200)]  # every text has the same words
    first = np.array([list(text).index(0) < list(text).index(1) for text in texts])
    corpus = Nodes({"words": np.ones((200, 1), np.float32)}, sequences=sequences(texts))
    labels = Supervision(np.stack([first, ~first], 1), np.arange(150), False, np.arange(200), np.arange(150, 200))
    recipe = Recipe("order", "dgat-paper", ("bilstm",), model={"dropout": 0.0}, training={"lstm_width": 16})
    fitted = fit(recipe, corpus, labels, Run(device="cpu", epochs=60))
    assert ((fitted.held_out_logits.argmax(1) == 0) == first[150:]).mean() > 0.95
