"""The user's word lists."""

import re
from pathlib import Path

from textgraph.corpus.formats.decoding import read_text

# jieba's "word [frequency] [tag]". Without a frequency only a real tag counts, so "machine learning" stays whole.
_TAGS = (
    "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nz o p q r rg rr rz s t tg "
    "u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg"
).replace(" ", "|")
_ENTRY = re.compile(rf"(.+?)(?:\s+[0-9]+(?:\s+([a-zA-Z]+))?|\s+({_TAGS}))?")
_SYNONYM_SEPARATOR = re.compile("[,，、;；|\t]")


def read_userdict(path: Path, encoding: str | None) -> list[tuple[str, str]]:
    entries = filter(None, map(_ENTRY.fullmatch, _lines(path, encoding)))
    return list({entry[1]: entry[2] or entry[3] or "" for entry in entries}.items())


def read_stopwords(path: Path, encoding: str | None) -> list[str]:
    return list(dict.fromkeys(_lines(path, encoding)))


def read_synonyms(path: Path, encoding: str | None) -> list[list[str]]:
    """One group a line. Spaces separate words only on a line with no other separator."""
    groups = []
    for line in _lines(path, encoding):
        words = _SYNONYM_SEPARATOR.split(line) if _SYNONYM_SEPARATOR.search(line) else line.split()
        groups.append(list(dict.fromkeys(word.strip() for word in words if word.strip())))
    return [group for group in groups if len(group) > 1]


def _lines(path: Path, encoding: str | None) -> list[str]:
    return [line.strip() for line in read_text(path, encoding).split("\n") if line.strip()]
