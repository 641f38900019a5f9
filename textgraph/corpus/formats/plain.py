"""Telling whether a .txt file is a table, as Excel's "Unicode text" is, or a document."""

from pathlib import Path

from textgraph.corpus.decoding import encoding_of, open_text
from textgraph.corpus.formats.delimited import SAMPLE_CHARS, find_dialect, split_sample
from textgraph.corpus.header import count_known
from textgraph.corpus.names import TABLE_NAMES, fold

_TEXT_NAMES = frozenset({"text", "content", "文本", "内容"})
_MAX_TITLE_LINES = 5


def holds_table(path: Path, known: frozenset[str], alone: bool) -> bool:
    """`alone` means that the user named this file. Among documents, a first line "内容" is only a heading."""
    with open_text(path, encoding_of(path)) as file:
        sample = file.read(SAMPLE_CHARS)
    top = "\n".join([line for line in sample.splitlines() if line.strip()][: _MAX_TITLE_LINES + 1])
    separator = find_dialect(top, known).separator
    header, _ = split_sample(top, separator, known)
    names_text = count_known(header, _TEXT_NAMES | (known - TABLE_NAMES)) > 0
    if len(header) < 2:
        return alone and names_text and fold(top.partition("\n")[0]) == fold(header[0])
    if count_known(header, known) < 2 and not (names_text and (alone or separator == "\t")):
        return False
    _, rows = split_sample(sample, separator, known)
    return 2 * sum(len(row) >= len(header) for row in rows) >= len(rows)
