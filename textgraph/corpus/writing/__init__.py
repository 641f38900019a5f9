"""Writing the user's rows back with our columns added."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from textgraph.core.atomic import replacing
from textgraph.core.errors import TextGraphError
from textgraph.corpus.writing.base import Form, Writer, distinct_names
from textgraph.corpus.writing.delimited import delimited_file, piped_csv
from textgraph.corpus.writing.destination import check_output, stdout_is_terminal
from textgraph.corpus.writing.jsonl import jsonl_file
from textgraph.corpus.writing.terminal import terminal_table
from textgraph.corpus.writing.xlsx import xlsx_file

__all__ = ["Form", "Writer", "check_output", "open_writer"]


@contextmanager
def open_writer(
    path: Path | None, header: list[str], added: list[str], inputs: Sequence[Path] = (), form: Form | None = None
) -> Iterator[Writer]:
    """Write to `path` by its extension, or to standard output. A file appears only if the block succeeds."""
    names = header + distinct_names(added, taken=header)
    if path is None:
        with (terminal_table if stdout_is_terminal() else piped_csv)(names) as writer:
            yield writer
        return
    check_output(path, inputs)
    formats: dict[str, Callable[[Path, Path, list[str]], AbstractContextManager[Writer]]] = {
        ".csv": delimited_file,
        ".tsv": delimited_file,
        ".xlsx": partial(xlsx_file, asked=header + added, form=form),
        ".jsonl": jsonl_file,
    }
    if (open_format := formats.get(path.suffix.lower())) is None:
        raise TextGraphError(f"Cannot tell what to write to {path}. End its name with one of {', '.join(formats)}.")
    with replacing(path, is_result=True) as temporary, open_format(temporary, path, names) as writer:
        yield writer
