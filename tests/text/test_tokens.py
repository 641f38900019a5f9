import numpy as np
import pytest

from textgraph.storage.files import load, save
from textgraph.text import Tokenizer, Tokens

tokenize = Tokenizer(userdict=[("*ST星河", ""), ("翠湖雅苑", "n")])


def test_words_are_numbered_as_they_appear():
    tokens = tokenize(["b 物业 b", "", "c 物业"])
    assert tokens.words == ["b", "物业", "c"]
    assert tokens.ids.tolist() == [0, 1, 0, 2, 1]
    assert tokens.offsets.tolist() == [0, 3, 3, 5]
    assert (tokens.ids.dtype, tokens.offsets.dtype, tokens.kinds.dtype) == (np.int32, np.int64, np.uint8)


@pytest.mark.parametrize("rows", [slice(5, 90), slice(None, None, -3), slice(0, 0), np.array([7, 3, 3, -1])])
def test_taking_rows_equals_tokenising_them(rows, messy_texts, assert_same):
    assert_same(tokenize(messy_texts).take(rows), tokenize(np.array(messy_texts, object)[rows].tolist()))


def test_texts_tokenised_alone_concatenate_to_the_batch(messy_texts, assert_same):
    texts = [*messy_texts, "物业⿰", "電梯"]
    assert_same(Tokens.concatenate([tokenize([text]) for text in texts]), tokenize(texts))
    assert_same(Tokens.concatenate([]), tokenize([]))


def test_tokens_survive_saving(messy_texts, assert_same, tmp_path):
    save(tokenize(messy_texts), tmp_path / "tokens")
    assert_same(load(tmp_path / "tokens", Tokens), tokenize(messy_texts))
