"""Reading users' files and writing results. Importing this loads no table or document library."""

from textgraph.corpus.columns import Columns
from textgraph.corpus.links import read_links
from textgraph.corpus.reading import Corpus, read_corpus
from textgraph.corpus.rows import Rows, excerpt, open_rows
from textgraph.corpus.table import Batch
from textgraph.corpus.writers import Form, Writer, check_output, open_writer

__all__ = [
    "Batch",
    "Columns",
    "Corpus",
    "Form",
    "Rows",
    "Writer",
    "check_output",
    "excerpt",
    "open_rows",
    "open_writer",
    "read_corpus",
    "read_links",
]
