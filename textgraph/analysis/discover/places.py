"""Which terms belong to names of places and organisations. Noise at one estate and at another are two matters."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from textgraph.analysis.discover.openings import FIRST_WORD, Openings
from textgraph.text import Kind
from textgraph.text.normalisation import HAN

DISTRICT_ENDINGS = "省市区县"
_ENDING = (
    "小区|社区|街道|大道|广场|大厦|公寓|花园|公园|家园|山庄|国际|中心|楼盘|市场|酒店|公司|集团|科技|银行|医院|"
    "学校|学院|大学|中学|小学|幼儿园|[一二三四五六七八九十][期中]|[苑园城府湾庭郡村镇乡路街巷桥湖岭塘厂]"
)
ENDING = re.compile(_ENDING)
_NAME = f"(?:(?![{DISTRICT_ENDINGS}])[0{HAN}]){{2,4}}"  # 0 stands for any number
_BEFORE_AN_ENDING = re.compile(f"{_NAME}?(?={_ENDING})")
_AFTER_A_DISTRICT = re.compile(f"(?<=[{DISTRICT_ENDINGS}])(?<![小社城]区){_NAME}")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_GRAMMAR = [Kind.PUNCTUATION, Kind.STOP, Kind.FUNCTION, Kind.ADVERB, Kind.VERB, Kind.CIRCUMSTANCE]
_PARTICLES = frozenset("的在对和与是被向从为")  # any other lone character may be part of a name: 魅力之城
_OPENING_CHARS = 1_000
_DOUBT = 0.5  # imaginary rows in which a term is no name
_BODY_DOUBT = 0.1  # a row that holds a term outside its headline counts as this much of such a row
_LEAST_SHARE = 0.25


def name_shares(openings: Openings, texts: Sequence[str]) -> np.ndarray:
    """For each term, the share of its rows in which it stands where a name does; 0 if that is seldom."""
    tokens, counts = openings.tokens, openings.counts
    grammar = np.isin(tokens.kinds, _GRAMMAR) & tokens.where(lambda word: len(word) > 1 or word in _PARTICLES)
    stand_ins = np.where(openings.of_words(list(map(str.isdigit, openings.words))), ord("0"), ord(" "))
    letters = np.where(grammar[openings.owners] | (openings.codes >= FIRST_WORD), stand_ins, openings.codes)
    line = letters.astype("<u4").tobytes().decode("utf-32-le")

    before = openings.holding(_pairs_within(_BEFORE_AN_ENDING, line)).sum(0)
    after = openings.holding(_pairs_within(_AFTER_A_DISTRICT, line) & openings.in_headline).sum(0)
    shares = np.maximum(
        (before + _capitalised(openings, texts)) / (counts + _DOUBT),
        after / (openings.headlines.sum(0) + _BODY_DOUBT * counts + _DOUBT),
    )
    shares[openings.terms[_pairs_within(ENDING, line) & (openings.terms >= 0)]] = 0
    return np.where(shares > _LEAST_SHARE, shares.clip(max=1), 0).astype(np.float32)


def _pairs_within(pattern: re.Pattern[str], line: str) -> np.ndarray:
    """Mark each unit that lies in a match together with the next."""
    marks = np.zeros(len(line), bool)
    for match in pattern.finditer(line):
        marks[match.start() : match.end() - 1] = True
    return marks


def _capitalised(openings: Openings, texts: Sequence[str]) -> np.ndarray:
    """For each term, the rows that give it a capital in the middle of a sentence. Title Case says nothing."""
    rows: Counter[str] = Counter()
    for text in texts:
        for line in text[:_OPENING_CHARS].splitlines():
            if (found := _CAPITALISED.findall(line)) and 2 * len(found) <= line.count(" "):
                rows.update({word.lower() for word in found})
    words = (openings.codes >= FIRST_WORD) & (openings.terms >= 0)
    counts = np.zeros(len(openings.counts))
    counts[openings.terms[words]] = openings.of_words([rows[word] for word in openings.words])[words]
    return counts
