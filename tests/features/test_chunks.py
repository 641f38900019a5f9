"""Chunks under the hungriest tokeniser, which spends a token on each byte."""

import random

import pytest

from textgraph.features.chunks import by_words

CLAUSES = ["小区东门的垃圾桶满了,", "物业一直没有处理。", "希望有关部门尽快解决!"]
WORDS = ["a ", "rubbish ", "1,000 ", "café\n", "uncollected ", "мусор "]


def byte_count(text):
    return len(text.encode())


@pytest.mark.parametrize("seed", range(20))
def test_chunks_fit_and_hold_every_word_and_clause_whole(seed):
    draw = random.Random(seed)
    parts = draw.choices(WORDS, k=draw.randrange(60)) + draw.choices(CLAUSES, k=draw.randrange(1, 20))
    room = draw.randrange(50, 200)
    chunks = by_words("".join(parts), byte_count, room, 1_000)
    assert max(map(byte_count, chunks)) <= room
    assert "".join("".join(chunks).split()) == "".join("".join(parts).split())
    for part in {part.strip() for part in parts} - {"a"}:
        assert sum(chunk.count(part) for chunk in chunks) == "".join(parts).count(part)


def test_chinese_without_punctuation_is_cut_between_words():
    chunks = by_words("中华人民共和国环境" * 20, byte_count, 50, 64)
    assert sum(chunk.count("中华人民共和国") + chunk.count("环境") for chunk in chunks) == 40


def test_a_word_longer_than_a_chunk_is_cut_and_kept():
    chunks = by_words("x" * 500, byte_count, 50, 64)
    assert max(map(len, chunks)) <= 50 and "".join(chunks) == "x" * 500


def test_a_very_long_text_is_sampled_from_its_first_word_to_its_last():
    chunks = by_words("first " + "middle " * 5_000 + "last", byte_count, 50, 64)
    assert len(chunks) == 64 and chunks[0].startswith("first") and chunks[-1].endswith("last")


def test_a_long_run_of_spaces_is_one_empty_chunk():
    assert by_words(" " * 500, byte_count, 50, 64) == [""]
