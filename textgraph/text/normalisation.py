"""One spelling for each word: NFKC, lower case, simplified Chinese, and no invisible characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from textgraph.text.characters import CharacterTable, code_points

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # for use inside a character class
has_chinese = re.compile(f"[{HAN}]").search
_DROPPED = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
    "\u2ff0-\u2fff\u31ef]"  # OpenCC skips what follows an ideographic description mark
)
_LINE_BREAK_TAG = re.compile("<br ?/?>")  # this and &nbsp; are how exports from web forms spell white space
# Control characters are deleted from every text, which frees them to mark places in a batch.
END_OF_TEXT = "\x03"
# In Chinese, these are usually all that NFKC would change.
_FORMS = {wide: unicodedata.normalize("NFKC", wide) for wide in "，：；？！（）"}
# What neither NFKC nor OpenCC's standard table maps: the curly apostrophe, and Hong Kong's own characters.
_FORMS |= {"’": "'", "衞": "卫", "敍": "叙", "枱": "台"}
# The mainland's GB 2312 lists these, but in practice only traditional text uses them.
_LISTED_TRADITIONAL = "後於麽"
# GB 2312 lacks these, but the mainland's standard of 2013 keeps them for names.
_NAME_CHARACTERS = "昇陞迺甯甦邨氾堃犇龢脩絜喆勣菉淼谿筦澂劄"
# Text copied from a PDF has radicals for the characters that they look like. NFKC maps only the Kangxi ones.
_RADICALS = dict(
    zip(
        "⺁⺇⺎⺒⺓⺜⺝⺠⺩⺬⺮⺶⺽⻁⻄⻅⻆⻉⻊⻋⻑⻓⻔⻗⻘⾭⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻬⻮⻰⻱",
        "厂几兀巳幺日月民王示竹羊臼虎西见角贝足车长长门雨青青韦页风飞食首马骨鬼鱼鸟卤麦黄黾齐齿龙龟",
        strict=True,
    )
)
_RADICAL = re.compile(f"[{''.join(_RADICALS)}]")
_LITTLE, _MORE = 1, 2


def normalise(text: str) -> str:
    """Return the spelling that tokens, stop words and dictionary entries are compared in."""
    text = _RADICAL.sub(lambda radical: _RADICALS[radical[0]], _replace_forms(_DROPPED.sub("", text)))
    text = _LINE_BREAK_TAG.sub("\n", unicodedata.normalize("NFKC", text).lower().replace("&nbsp;", " "))
    return _simplified(text) if not text.isascii() and any(map(_may_be_traditional, set(text))) else text


def normalise_batch(texts: Sequence[str]) -> str:
    """Normalise each text alone, and return them as one string with END_OF_TEXT after each."""
    # Most texts need only what can be done to the whole batch at once.
    unusual = np.flatnonzero(_needs(code_points("".join(texts))) == _MORE)
    texts = [*texts, ""]
    if len(unusual):
        ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
        for row in set(np.searchsorted(ends, unusual, "right").tolist()):
            texts[row] = normalise(texts[row])
    return _replace_forms(END_OF_TEXT.join(texts)).lower()


def _replace_forms(text: str) -> str:
    for form, plain in _FORMS.items():
        text = text.replace(form, plain)
    return text


def _need(character: str) -> int:
    joins = unicodedata.category(character)[0] == "M" or "\u1100" <= character <= "\u11ff"  # as Korean letters do
    changes = character not in _FORMS and not unicodedata.is_normalized("NFKC", character)
    listed = character in "&<" or character in _RADICALS or _DROPPED.match(character)
    return _MORE if joins or changes or listed or _may_be_traditional(character) else _LITTLE


_needs = CharacterTable(_need)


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
