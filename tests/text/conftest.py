import random

import pytest

WORDS = "小区 物业 物業費 电梯 故障 垃圾 的 了 著 乾 𠮷 ⿰ 翠湖雅苑 *ST星河 Graph networks the a B C++ c# café 12.5 Σ"
FRAGMENTS = [
    *WORDS.split(),
    *"，。-.&|'\"%😀 \n\r\t\x00\x02\x03\u200b\u0301\ud800",
]


@pytest.fixture
def messy_texts():
    rng = random.Random(0)
    return ["".join(rng.choices(FRAGMENTS, k=rng.randrange(16))) for _ in range(400)]


@pytest.fixture
def rows_of():
    def rows(tokens):
        words = [tokens.words[word] for word in tokens.ids]
        return [words[start:end] for start, end in zip(tokens.offsets, tokens.offsets[1:], strict=False)]

    return rows


@pytest.fixture
def assert_same():
    def check(actual, expected):
        assert actual.words == expected.words
        for name in ("ids", "offsets", "kinds", "gaps"):
            assert getattr(actual, name).tolist() == getattr(expected, name).tolist()
            assert getattr(actual, name).dtype == getattr(expected, name).dtype

    return check
