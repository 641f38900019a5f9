"""Reading users' files and writing results. Importing this loads no table or document library.

A file passes through the subpackages in this order:

- `formats` turns it into rows of strings under a header;
- `columns` chooses which of those hold the text, the label and the id;
- `lists` reads what is not texts: classes, links and words;
- `joining` makes one row of all that the files say of a text, and decides its label;
- `writing` writes results, and edits the corpus folder's small files.
"""

from textgraph.corpus.columns.request import Columns
from textgraph.corpus.columns.text_table import Batch
from textgraph.corpus.corpus import Corpus, read_corpus
from textgraph.corpus.lists.links import read_links
from textgraph.corpus.new_rows import Rows, open_rows
from textgraph.corpus.row_keys import excerpt
from textgraph.corpus.writing import Form, Writer, check_output, open_writer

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
