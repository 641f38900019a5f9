"""One spelling for each word: NFKC, lower case, simplified Chinese, and no invisible characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # for use inside a character class
has_chinese = re.compile(f"[{HAN}]").search
_DROPPED = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
    "\u2ff0-\u2fff\u31ef]"  # OpenCC skips what follows an ideographic description mark, even into the next text
)
_LINE_BREAK_TAG = re.compile("<br ?/?>")  # this and &nbsp; are how exports from web forms spell white space
# Control characters are deleted from every text, which frees them to mark places in a batch.
END_OF_TEXT = "\x03"
# NFKC skips a text that it has no need to change, and in Chinese these are usually all that it would.
_COMMON_FORMS = {wide: unicodedata.normalize("NFKC", wide) for wide in "，：；？！（）"}
# What neither NFKC nor OpenCC's standard table maps: the curly apostrophe, and Hong Kong's own characters.
_OTHER_FORMS = {"’": "'", "衞": "卫", "敍": "叙", "枱": "台"}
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


def normalise(text: str) -> str:
    """Return the spelling that tokens, stop words and dictionary entries are compared in."""
    return normalise_batch([text])[:-1]


def normalise_batch(texts: Sequence[str]) -> str:
    """Normalise each text alone, and return them as one string with END_OF_TEXT after each."""
    batch = END_OF_TEXT.join([*(_DROPPED.sub("", text) for text in texts), ""])
    for form, plain in (_COMMON_FORMS | _OTHER_FORMS).items():
        batch = batch.replace(form, plain)
    if not batch.isascii():
        batch = _RADICAL.sub(lambda radical: _RADICALS[radical[0]], batch)
        batch = END_OF_TEXT.join([unicodedata.normalize("NFKC", text) for text in batch.split(END_OF_TEXT)])
    batch = _LINE_BREAK_TAG.sub("\n", batch.lower().replace("&nbsp;", " "))
    if batch.isascii() or not has_chinese(batch):
        return batch
    converted = _converter("t2s").convert(batch).split(END_OF_TEXT)
    pairs = zip(batch.split(END_OF_TEXT), converted, strict=True)
    return END_OF_TEXT.join([text if text == simple else _simplified(text, simple) for text, simple in pairs])


def _simplified(text: str, converted: str) -> str:
    """Convert only a text that shows itself traditional: 乾, 藉 and 著 are good simplified characters too."""
    replaced = set(text).difference(converted, _NAME_CHARACTERS)
    if all(character.encode("gb2312", "ignore") and character not in _LISTED_TRADITIONAL for character in replaced):
        return text
    # Taiwan writes 著 for 着. Its Big5 lacks simplified characters, so a text that mixes the scripts fails this test.
    if "著" in text and all(character.encode("cp950", "ignore") for character in filter(has_chinese, text)):
        return _converter("tw2s").convert(text)
    return converted


@cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)
