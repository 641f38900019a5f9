import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from textgraph.features.tfidf import Tfidf
from textgraph.features.words import Vocabulary, is_content
from textgraph.text import Tokenizer
from textgraph.text.normalisation import has_chinese
from textgraph.text.tokens import word_counts

WORDS = ["电梯", "楼梯", "垃圾", "清运", "graph", "graphs", "attention", "gat", "c++", "x"]
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join), min_size=1, max_size=6)


def other_terms(text):
    words = text.split()
    for word in words:
        spelt, sizes = (word, (1, 2)) if has_chinese(word) else (f"<{word}>", (3, 4, 5))
        yield from (spelt[at : at + size] for size in sizes for at in range(len(spelt) - size + 1))
    for left, right in zip(words, words[1:], strict=False):
        yield left[-1] + right[0] if has_chinese(left) and has_chinese(right) else f"{left} {right}"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(texts, texts)
def test_rows_compare_as_scikit_learns_do(corpus, new):
    """Hashes number the columns differently, so the test compares dot products."""
    blocks = [
        TfidfVectorizer(analyzer=analyzer, sublinear_tf=True).fit(corpus) for analyzer in (str.split, other_terms)
    ]
    expected = normalize(hstack([blocks[0].transform(corpus + new), 3**0.5 * blocks[1].transform(corpus + new)]))
    tokens = Tokenizer()(corpus + new)
    ours = Tfidf.fit(Tokenizer()(corpus))(tokens)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (expected @ expected.T).toarray(), atol=1e-5)


def test_the_word_source_leaves_out_stop_words():
    corpus, new = (
        ["the graph, the graph of words", "words and attention"],
        Tokenizer()(["graph graph the words unseen"]),
    )
    vocabulary = Vocabulary.fit(Tokenizer()(corpus))
    ours = vocabulary.weigh(vocabulary.renumber(word_counts(new, is_content(new)), vocabulary.columns(new.spellings)))
    names = vocabulary.names(Tokenizer()(corpus))
    peer = TfidfVectorizer(sublinear_tf=True, vocabulary=names).fit(corpus)
    assert sorted(names) == ["attention", "graph", "words"]
    np.testing.assert_allclose(ours.toarray(), peer.transform(["graph graph words"]).toarray(), atol=1e-6)
