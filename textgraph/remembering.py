"""The options of `build`, as a corpus folder remembers them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns
from textgraph.corpus.choosing import with_options
from textgraph.corpus.columns.choices import FILE_NAME, Choices
from textgraph.corpus.writing.choices_file import save_choices


class FolderMemory:
    """`choices` are what the folder remembered, and whatever has been added since. `tell` is given any remarks."""

    def __init__(self, folder: Path, tell: Callable[[str], None], forget: bool = False) -> None:
        self._folder, self._tell = folder, tell
        self.choices = Choices() if forget else Choices.load(folder)
        if forget:
            (folder / FILE_NAME).unlink(missing_ok=True)
        elif self.choices != Choices():
            tell(f"{folder / FILE_NAME}: the choices in it are used")

    def add_columns(self, options: Columns) -> None:
        """Call this before reading, so that a table which is settled stays so, even if another then stops the build."""
        self._keep(with_options(self._folder, self.choices, options))

    def replace_table(self, table: str, options: Columns) -> None:
        """Make these the only choices for one table."""
        others = {name: columns for name, columns in self.choices.tables.items() if name != table}
        self._keep(with_options(self._folder, replace(self.choices, tables=others), options, only=table))

    def add_settings(self, links: tuple[str, ...], encoder: str | None) -> None:
        """Call this after building, so that a mistyped name is not remembered."""
        self._keep(replace(self.choices, links=links or self.choices.links, encoder=encoder))

    def _keep(self, choices: Choices) -> None:
        if choices != self.choices:
            self.choices = choices
            try:
                save_choices(self._folder, choices)
                self._tell(f"{self._folder / FILE_NAME}: your choices are saved there for later builds")
            except TextGraphError as error:  # a corpus may be read-only
                self._tell(f"Your choices are not remembered. {error}")
