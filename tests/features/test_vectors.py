import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from tests.toy_corpora import built, topical
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.features import contrastive, word2vec
from textgraph.features.lsa import latent_table
from textgraph.features.projection import Projection
from textgraph.pipeline.train import prepare
from textgraph.text import Tokenizer


def test_the_contrastive_gradient_is_infonces():
    vectors = torch.randn(12, 5, generator=torch.Generator().manual_seed(0), requires_grad=True)
    first, second = torch.nn.functional.normalize(vectors).chunk(2)
    logits, pairs = first @ second.T / contrastive._TEMPERATURE, torch.arange(6)
    sum(torch.nn.functional.cross_entropy(side, pairs, reduction="sum") for side in (logits, logits.T)).backward()
    ours = contrastive.pair_gradient(vectors.detach().numpy())
    np.testing.assert_allclose(ours, vectors.grad * contrastive._TEMPERATURE, atol=1e-5)


def test_lsa_finds_the_top_singular_vectors():
    rows = np.random.default_rng(0).random((20, 30), np.float32) ** 4
    damping = rows.sum(0) ** -0.25
    expected = np.linalg.svd(normalize(rows * damping))[2][:5]
    found = latent_table(csr_array(rows), 0) / damping[:, None]
    np.testing.assert_allclose(np.abs(expected @ found), np.eye(5), atol=0.02)


@pytest.mark.parametrize("source", ["topics", "word2vec"])
def test_texts_on_one_topic_are_close_though_they_share_no_word(source):
    classes = np.arange(600) % 3
    recipe = load_recipe("linear", (f'features=["tfidf", "{source}"]',))
    features = prepare(built(topical(classes, words=100, shared=0)), recipe, Run()).nodes.features
    similar, apart = features[source] @ features[source].T, (features["words"] @ features["words"].T).toarray() == 0
    same = classes[:, None] == classes
    assert similar[same & apart].mean() > similar[~same & apart].mean() + 0.02


def test_word2vec_reads_past_ten_thousand_words():
    filler = " ".join(f"w{number % 3000}x" for number in range(30_000))
    tail = " ".join(topical([0, 1] * 40, words=3, own=40, shared=0))
    first, second = (sorted(set(topical([number], words=3, own=40, shared=0)[0].split())) for number in (0, 1))
    vectors = word2vec.word_vectors(Tokenizer()([f"{filler} {tail}"]), first + second, word2vec.Settings(passes=3), 0)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[3]


def test_a_projection_in_bytes_is_true_to_its_table_however_its_rows_differ_in_size():
    random = np.random.default_rng(0)
    table = (random.normal(size=(700, 16)) * np.geomspace(1e-4, 10, 700)[:, None]).astype(np.float32)
    table[0] = 0
    rows = csr_array(np.eye(700, dtype=np.float32)[1:] + np.eye(700, dtype=np.float32)[:-1])
    exact, projection = normalize(rows @ table), Projection.fit("tfidf", table, rows)
    assert projection.table.dtype == np.int8
    np.testing.assert_allclose(projection(rows), normalize(exact - exact.mean(0)), atol=0.01)
