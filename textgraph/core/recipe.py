"""Recipes: TOML files that name a model's architecture, features, graphs and settings."""

import dataclasses
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the recipes inside the package; a checkout keeps them at its top level.
_SHIPPED = _PACKAGE / "pipelines" if (_PACKAGE / "pipelines").is_dir() else _PACKAGE.parent / "pipelines"
DEFAULT = "dgat"
INTERACTIVE = "fast"  # for work that someone waits on, or that fits many times


@dataclass(frozen=True)
class Recipe:
    name: str
    architecture: str
    features: tuple[str, ...]
    graphs: tuple[str, ...] = ()
    description: str = ""
    model: dict[str, Any] = field(default_factory=dict)  # the architecture's settings
    training: dict[str, Any] = field(default_factory=dict)  # the neural trainer's settings
    graph: dict[str, dict[str, Any]] = field(default_factory=dict)  # each graph builder's settings
    word2vec: dict[str, Any] = field(default_factory=dict)  # if given, train learns its own word vectors

    def __post_init__(self) -> None:
        if not re.fullmatch(r'[^\\/:*?"<>|\x00-\x1f]{1,60}', self.name):
            raise TextGraphError(f"the name {self.name!r} can't be a file's; use up to 60 letters, digits and dashes")


def shipped() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def load_recipe(choice: Any, changes: Mapping[str, Any] | Sequence[str] | None = ()) -> Recipe:
    """Read a shipped recipe by name, or a TOML file, then apply changes: `model.layers=16` or {"model.layers": 16}."""
    if isinstance(choice, Recipe):
        if changes:
            raise TextGraphError("changes apply to a model's name or file. Set `model` to one as well.")
        return choice
    if isinstance(changes, str):
        raise TextGraphError('changes must be a dict, such as {"graph.knn.neighbours": 30}.')
    if isinstance(changes, Mapping):  # JSON's strings, numbers and lists are TOML's too
        changes = [f"{key}={json.dumps(value, ensure_ascii=False, default=_plain)}" for key, value in changes.items()]
    choice = str(choice)
    path = _SHIPPED / f"{choice}.toml" if choice in shipped() else Path(choice)
    if not path.is_file():
        raise TextGraphError(f"There is no model {choice!r}. Choose {', '.join(shipped())}, or a recipe's TOML file.")
    values = {"name": path.stem} | _parse(path.read_bytes().decode("utf-8-sig", "replace"), str(path))
    for change in changes or ():
        _merge(values, _parse(change, f"The setting {change!r}"))
    return settings(Recipe, values, str(path))


def settings[T](kind: type[T], values: dict[str, Any], where: str) -> T:
    """Fill a dataclass from one table of a recipe, naming any wrong key or value."""
    import pydantic

    keys = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    for key in values.keys() - set(keys):
        raise TextGraphError(f"{where} has an unknown key {key!r}. Its keys are: {', '.join(keys) or 'none'}.")
    try:
        return pydantic.TypeAdapter(kind).validate_python(values)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise TextGraphError(f"{where}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _parse(text: str, where: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise TextGraphError(f"{where} is not valid TOML: {error}.") from error


def _merge(values: dict[str, Any], change: dict[str, Any]) -> None:
    for key, value in change.items():
        if isinstance(value, dict) and isinstance(values.get(key), dict):
            _merge(values[key], value)
        else:
            values[key] = value
