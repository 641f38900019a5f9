"""One spelling for each word: NFKC, lower case, simplified Chinese, and no invisible characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from textgraph.text.characters import END_OF_TEXT, CharacterTable, code_points, rewritten

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # for use inside a character class
has_chinese = re.compile(f"[{HAN}]").search
_DROPPED = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
    "\u2ff0-\u2fff\u31ef]"  # OpenCC skips what follows an ideographic description mark
)
_LINE_BREAK_TAG = re.compile("<br ?/?>")  # this and &nbsp; are how exports from web forms spell white space
# In Chinese, these are usually all that NFKC would change.
_FORMS = {wide: unicodedata.normalize("NFKC", wide) for wide in "，：；？！（）"}
# What neither NFKC nor OpenCC's standard table maps: the curly apostrophe, and Hong Kong's own characters.
_FORMS |= {"’": "'", "衞": "卫", "敍": "叙", "枱": "台"}
# Text copied from a PDF has radicals for the characters that they look like. NFKC maps only the Kangxi ones.
_FORMS |= dict(
    zip(
        "⺁⺇⺎⺒⺓⺜⺝⺠⺩⺬⺮⺶⺽⻁⻄⻅⻆⻉⻊⻋⻑⻓⻔⻗⻘⾭⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻬⻮⻰⻱",
        "厂几兀巳幺日月民王示竹羊臼虎西见角贝足车长长门雨青青韦页风飞食首马骨鬼鱼鸟卤麦黄黾齐齿龙龟",
        strict=True,
    )
)
_FORM = re.compile(f"[{''.join(_FORMS)}]")
# The mainland's GB 2312 lists these, but in practice only traditional text uses them.
_LISTED_TRADITIONAL = "後於麽"
# GB 2312 lacks these, but the mainland's standard of 2013 keeps them for names.
_NAME_CHARACTERS = "昇陞迺甯甦邨氾堃犇龢脩絜喆勣菉淼谿筦澂劄"
_UNUSUAL = 1  # no plain code, since control characters are dropped


def normalise(text: str) -> str:
    """Return the spelling that tokens, stop words and dictionary entries are compared in."""
    text = _FORM.sub(lambda form: _FORMS[form[0]], _DROPPED.sub("", text))
    text = _LINE_BREAK_TAG.sub("\n", unicodedata.normalize("NFKC", text).lower().replace("&nbsp;", " "))
    return _simplified(text) if not text.isascii() and any(map(_may_be_traditional, set(text))) else text


def normalise_batch(texts: Sequence[str]) -> np.ndarray:
    """Return the code points of each text's `normalise`, with END_OF_TEXT after each."""
    codes = _plain_codes(code_points(" ".join([*texts, ""])))
    codes[(np.fromiter(map(len, texts), np.int64, len(texts)) + 1).cumsum() - 1] = END_OF_TEXT
    return rewritten(codes, np.flatnonzero(codes == _UNUSUAL), lambda row, _: normalise(texts[row]))


def _plain_code(character: str) -> int:
    """Most characters have one normal form wherever they stand."""
    if "\u4e00" <= character <= "\u9fff" and character not in _FORMS:  # the commonest case, decided quickly
        return _UNUSUAL if _may_be_traditional(character) else ord(character)
    joins = unicodedata.category(character)[0] == "M" or "\u1100" <= character <= "\u11ff"  # as Korean letters do
    changes = character not in _FORMS and not unicodedata.is_normalized("NFKC", character)
    if joins or changes or character in "&<Σ" or _may_be_traditional(character):
        return _UNUSUAL
    plain = normalise(character)
    return ord(plain) if len(plain) == 1 and not _may_be_traditional(plain) else _UNUSUAL


_plain_codes = CharacterTable(_plain_code, np.uint32)


@cache
def _may_be_traditional(character: str) -> bool:
    if character in _NAME_CHARACTERS or not has_chinese(character):
        return False
    return character in _LISTED_TRADITIONAL or not character.encode("gb2312", "ignore")


def _simplified(text: str) -> str:
    """Convert only a text that shows itself traditional: 乾, 藉 and 著 are good simplified characters too."""
    converted = _converter("t2s").convert(text)
    if not any(map(_may_be_traditional, set(text).difference(converted))):
        return text
    # Taiwan writes 著 for 着. Its Big5 lacks simplified characters, so a text that mixes the scripts fails this test.
    if "著" in text and all(character.encode("cp950", "ignore") for character in filter(has_chinese, text)):
        return _converter("tw2s").convert(text)
    return converted


@cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)
