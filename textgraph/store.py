"""The saved format: one safetensors file of arrays, described by a JSON tree. It holds no code."""

import dataclasses
import importlib
import json
import zlib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialise
from scipy.sparse import csr_array

from textgraph.core.atomic import replacing
from textgraph.core.errors import TextGraphError

FORMAT_VERSION = 1
# Modules that define stored types, lightest first: a file that names no torch type never imports torch.
_HOMES = (
    "textgraph.graphs",
    "textgraph.models.dgat.scorer",
    "textgraph.models.linear",
    "textgraph.models.papers.trainer.fit",
)
_TYPES: dict[str, type] = {}
_NAMES: dict[type, str] = {}
T = TypeVar("T")


def stored(name: str) -> Callable[[type[T]], type[T]]:
    """Let a dataclass be saved under a name that must never change. Only such classes are ever loaded."""

    def register(kind: type[T]) -> type[T]:
        _TYPES[name], _NAMES[kind] = kind, name
        return kind

    return register


def save(value: object, path: Path) -> None:
    """Write a stored dataclass atomically."""
    arrays: dict[str, np.ndarray] = {}
    tree = _flatten(value, arrays, {})
    arrays["tree"] = np.frombuffer(json.dumps(tree).encode(), np.uint8)
    with replacing(path) as scratch:  # not `save_file`, whose own temporary file a killed command would leave for good
        scratch.write_bytes(serialise(arrays, {"textgraph": str(FORMAT_VERSION), "checksum": _checksum(arrays)}))


def load(path: Path, kind: type[T]) -> T:
    """Read what `save` wrote, refusing a damaged or newer file by name."""
    try:
        with safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            if (version := int(header["textgraph"])) > FORMAT_VERSION:
                raise TextGraphError(
                    f"{path} was saved by a newer textgraph (format {version}; this one reads {FORMAT_VERSION}). "
                    "Upgrade textgraph to open it."
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if _checksum(arrays) != header["checksum"]:
            raise ValueError("its checksum is wrong")
        value = _restore(json.loads(arrays["tree"].tobytes()), arrays)
        if not isinstance(value, kind):
            raise ValueError(f"it holds no {_NAMES[kind]}")
    except TextGraphError:
        raise
    except OSError as error:
        raise TextGraphError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise TextGraphError(
            f"{path} is damaged or is not a textgraph {_NAMES[kind]} ({error}). Restore a copy, or make it again."
        ) from error
    return value


def stamp(path: Path) -> str:
    """A saved file's checksum, from its header alone, or "" if it can't be read."""
    try:
        with safe_open(path, "numpy") as file:
            return str((file.metadata() or {}).get("checksum", ""))
    except (SafetensorError, OSError):
        return ""


def _checksum(arrays: dict[str, np.ndarray]) -> str:
    total = 0
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(
            array.reshape(-1).view(np.uint8).data, zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), total)
        )
    return str(total)


def _flatten(value: Any, arrays: dict[str, np.ndarray], seen: dict[int, tuple[str, np.ndarray]]) -> Any:
    """Return a JSON tree in which every container is a one-key object that names its kind."""

    def inner(part: Any) -> Any:
        return _flatten(part, arrays, seen)

    if isinstance(value, np.ndarray):
        if id(value) not in seen:  # an array that two stages share is written once
            seen[id(value)] = (str(len(arrays)), value)
            arrays[str(len(arrays))] = np.asarray(value, order="C")
        return {"array": seen[id(value)][0]}
    if isinstance(value, csr_array):
        return {"csr": [inner(value.data), inner(value.indices), inner(value.indptr), *map(int, value.shape)]}
    if isinstance(value, list) and value and all(isinstance(part, str) for part in value):
        joined = np.frombuffer("".join(value).encode("utf-8", "surrogatepass"), np.uint8)
        return {"strings": [inner(joined), inner(np.cumsum([0, *map(len, value)]))]}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [inner(part) for part in value]}
    if isinstance(value, dict):
        return {"dict": {key: inner(part) for key, part in value.items()}}
    if dataclasses.is_dataclass(value):
        fields = {field.name: inner(getattr(value, field.name)) for field in dataclasses.fields(value)}
        return {"object": [_NAMES[type(value)], fields]}
    return value.item() if isinstance(value, np.generic) else value


def _restore(tree: Any, arrays: dict[str, np.ndarray]) -> Any:
    def inner(part: Any) -> Any:
        return _restore(part, arrays)

    match tree:
        case {"array": name}:
            return arrays[name]
        case {"csr": [data, indices, indptr, rows, columns]}:
            matrix = csr_array((inner(data), inner(indices), inner(indptr)), shape=(rows, columns))
            matrix.check_format(full_check=True)  # compiled kernels trust these indices
            if (np.diff(matrix.indptr) < 0).any():  # which SciPy lets pass when there are no entries
                raise ValueError("a matrix's rows overlap")
            return matrix
        case {"strings": [joined, offsets]}:
            text = inner(joined).tobytes().decode("utf-8", "surrogatepass")
            return [text[start:end] for start, end in pairwise(inner(offsets).tolist())]
        case {"list": parts}:
            return [inner(part) for part in parts]
        case {"tuple": parts}:
            return tuple(inner(part) for part in parts)
        case {"dict": parts}:
            return {key: inner(part) for key, part in parts.items()}
        case {"object": [name, fields]}:
            return _type_named(name)(**{key: inner(part) for key, part in fields.items()})
    return tree


def _type_named(name: str) -> type:
    for home in _HOMES:
        if name not in _TYPES:
            importlib.import_module(home)
    return _TYPES[name]
