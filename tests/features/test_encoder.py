"""A real sentence-transformers model, small enough to make here."""

import string

import numpy as np
import pytest
import torch

from tests.toy_corpora import corpus_of, topical
from textgraph import TextGraphError, store
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.features.encoder import Encoder
from textgraph.pipeline.build import BuildOptions, build
from textgraph.pipeline.model import Model
from textgraph.pipeline.train import train

SentenceTransformer = pytest.importorskip("sentence_transformers").SentenceTransformer


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    from transformers import BertConfig, BertModel, BertTokenizerFast

    path = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    (path / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast.from_pretrained(path).save_pretrained(path)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 64}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertModel(BertConfig(vocab_size=len(pieces), intermediate_size=16, **shape)).save_pretrained(path)
    return str(path)


def test_a_short_text_gets_the_librarys_own_embedding(folder):
    texts = ["one text", "another"]
    expected = SentenceTransformer(folder, device="cpu").encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(Encoder(folder).embed(texts), expected, atol=1e-5)
    assert Encoder(folder).embed([]).shape == (0, 16)


def test_the_tail_of_a_long_text_counts(folder):
    first, second = Encoder(folder).embed(["head " * 5_000 + tail * 8 for tail in ("xxxx ", "qqqq ")])
    assert np.abs(first - second).max() > 1e-4


def test_it_is_one_more_source_and_graph_and_its_embeddings_are_kept(folder, tmp_path):
    texts, options = topical([0, 1] * 20), BuildOptions(encoder=folder)
    earlier = build(corpus_of(texts, ["a", "b"] * 20), options, Run())
    store.save(train(earlier, load_recipe("dgat"), Run()), tmp_path / "model")
    model = store.load(tmp_path / "model", Model)
    assert "encoder" in model.scorer.fusion.attention and "encoder" in model.scorer.readers["text"].dense_weights
    assert model.predict(topical([0, 1], 1, own=8)).labels == ["a", "b"]

    earlier.analysis.embeddings[3] = 0.25  # a mark that embedding the text again would wipe out
    later = build(corpus_of(["a new text", *texts]), options, Run(), earlier).analysis.embeddings
    assert (later[4] == 0.25).all() and later[0].std() > 0


@pytest.mark.parametrize("name", ["missing", ""])
def test_a_wrong_folder_is_named(tmp_path, name):
    with pytest.raises(TextGraphError, match=tmp_path.name):
        Encoder(str(tmp_path / name)).check()
