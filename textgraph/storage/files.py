"""One safetensors file of arrays, described by a JSON tree. It holds no code, and only its owner may read it."""

import json
import zlib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from scipy.sparse import csr_array

from textgraph.core.atomic import replacing
from textgraph.core.errors import TextGraphError
from textgraph.core.tails import MANY_CLASSES
from textgraph.storage import schema
from textgraph.storage.migrations import FORMAT_VERSION, migrate
from textgraph.storage.schema import Stored

_DAMAGE = SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError
_NARROW, _SAMPLED_ROWS = 2**12, 100  # columns that hold any number of classes; rows that show what a matrix is like


def save(value: object, path: Path) -> str:
    """Write an object of the schema atomically, and return the file's stamp."""
    arrays: dict[int, tuple[str, np.ndarray]] = {}
    tree = np.frombuffer(json.dumps(_encode(value, arrays)).encode(), np.uint8)
    named = {name: np.asarray(array, order="C") for name, array in arrays.values()} | {"tree": tree}
    header = {"textgraph": str(FORMAT_VERSION), "checksum": checksum(named)}
    with replacing(path, private=True) as scratch, scratch.open("wb") as file:
        file.writelines(_serialised(named, header))
    return header["checksum"]


def load[T](path: Path, kind: type[T]) -> T:
    """Read what any release's `save` wrote, refusing a damaged or newer file by name."""
    try:
        with safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            if (version := int(header["textgraph"])) > FORMAT_VERSION:
                raise TextGraphError(
                    f"{path} was saved by a newer textgraph (format {version}; this one reads {FORMAT_VERSION}). "
                    "Upgrade textgraph to open it."
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if checksum(arrays) != header["checksum"]:
            raise ValueError("its checksum is wrong")
        stored = migrate(_decode(json.loads(arrays["tree"].tobytes()), arrays.__getitem__), version)
        if not isinstance(value := schema.rewrite(stored, schema.construct), kind):
            raise ValueError(f"it holds a {stored.kind}")
    except TextGraphError:
        raise
    except OSError as error:
        raise TextGraphError(f"Cannot read {path}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise TextGraphError(
            f"{path} is damaged or is not a textgraph {schema.kind_of(kind)} ({error}). "
            "Restore a copy, or make it again."
        ) from error
    return value


def stamp(path: Path) -> str:
    """A saved file's checksum, from its header alone, or "" if it can't be read."""
    try:
        with safe_open(path, "numpy") as file:
            return str((file.metadata() or {}).get("checksum", ""))
    except SafetensorError, OSError:
        return ""


def peek(path: Path, field: str) -> Any:
    """One top-level field, without loading the rest, or None if it can't be read."""
    try:
        with safe_open(path, "numpy") as file:
            return _decode(json.loads(file.get_tensor("tree").tobytes())["object"][1][field], file.get_tensor)
    except (*_DAMAGE, OSError):
        return None


def checksum(arrays: dict[str, np.ndarray]) -> str:
    total = 0
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), total)
        total = zlib.crc32(_bytes_of(array), total)
    return str(total)


def _serialised(arrays: dict[str, np.ndarray], metadata: dict[str, str]) -> list[bytes | memoryview]:
    """A safetensors file's parts.

    The library's `save` makes two copies of them, and its `save_file` a file that a killed command leaves for good.
    """
    header: dict[str, Any] = {"__metadata__": metadata}
    aligned, start = sorted(arrays.items(), key=lambda named: -named[1].itemsize), 0
    for name, array in aligned:
        dtype = "BOOL" if array.dtype == bool else f"{array.dtype.kind.upper()}{8 * array.itemsize}"
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": [start, start := start + array.nbytes]}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return [len(text).to_bytes(8, "little"), text, *(_bytes_of(array) for _, array in aligned)]


def _bytes_of(array: np.ndarray) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _is_floored(array: np.ndarray) -> bool:
    """Whether it is a wide matrix that mostly repeats each row's least value, as flattened tails do."""
    if array.ndim != 2 or array.dtype.kind != "f" or not len(array) or not MANY_CLASSES < array.shape[1] <= _NARROW:
        return False
    sample = array[:: 1 + len(array) // _SAMPLED_ROWS]
    return bool((sample == sample.min(1, keepdims=True)).mean() > 0.5)


def _encode(value: Any, arrays: dict[int, tuple[str, np.ndarray]]) -> Any:
    """Return a JSON tree in which every container is a one-key object that names its kind."""

    def inner(part: Any) -> Any:
        return _encode(part, arrays)

    if isinstance(value, np.ndarray):
        if _is_floored(value):
            floors, rest = value.min(1), value != value.min(1, keepdims=True)
            return {"floored": [inner(floors), inner(csr_array((value[rest], rest.nonzero()), value.shape))]}
        return {"array": arrays.setdefault(id(value), (str(len(arrays)), value))[0]}  # a shared one is written once
    if isinstance(value, csr_array):
        indices = value.indices.astype(np.uint16) if value.shape[1] <= _NARROW else value.indices
        return {"csr": [inner(value.data), inner(indices), inner(value.indptr), *map(int, value.shape)]}
    if kind := schema.kind_of(type(value)):
        return {"object": [kind, {key: inner(part) for key, part in schema.fields_of(value, kind).items()}]}
    if isinstance(value, list) and value and all(isinstance(part, str) for part in value):
        joined = np.frombuffer("".join(value).encode("utf-8", "surrogatepass"), np.uint8)
        return {"strings": [inner(joined), inner(np.cumsum([0, *map(len, value)]))]}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [inner(part) for part in value]}
    if isinstance(value, dict):
        return {"dict": {key: inner(part) for key, part in value.items()}}
    return value.item() if isinstance(value, np.generic) else value


def _decode(tree: Any, array: Callable[[str], np.ndarray]) -> Any:
    def inner(part: Any) -> Any:
        return _decode(part, array)

    match tree:
        case {"array": name}:
            return array(name)
        case {"csr": [data, indices, indptr, rows, columns]}:
            matrix = csr_array((inner(data), inner(indices), inner(indptr)), shape=(rows, columns))
            matrix.check_format(full_check=True)  # compiled kernels trust these indices
            if (np.diff(matrix.indptr) < 0).any():  # which SciPy lets pass when there are no entries
                raise ValueError("a matrix's rows overlap")
            return matrix
        case {"floored": [floors, rest]}:
            floors, rest = inner(floors), inner(rest).tocoo()
            if floors.shape != rest.shape[:1] or rest.shape[1] > _NARROW:
                raise ValueError("a matrix's parts do not fit")
            dense = np.repeat(floors[:, None], rest.shape[1], axis=1)
            dense[rest.coords] = rest.data
            return dense
        case {"strings": [joined, offsets]}:
            text = inner(joined).tobytes().decode("utf-8", "surrogatepass")
            return [text[start:end] for start, end in pairwise(inner(offsets).tolist())]
        case {"list": parts}:
            return [inner(part) for part in parts]
        case {"tuple": parts}:
            return tuple(inner(part) for part in parts)
        case {"dict": parts}:
            return {key: inner(part) for key, part in parts.items()}
        case {"object": [kind, fields]}:
            return Stored(kind, {key: inner(part) for key, part in fields.items()})
    return tree
