"""Keeping a model's personal details from anyone who has only its file.

There are so few phone numbers that a hash of one hides nothing: all can be tried in seconds. So such hashes are
encrypted, with a key that is saved beside the model. Without the key the model works, but links nothing to them.
"""

import json
import secrets
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256, shake_256
from pathlib import Path

import numpy as np

from textgraph.core.atomic import replacing
from textgraph.pipeline.model import Model, Seal
from textgraph.storage import files
from textgraph.text.word_index import WordIndex

KEY_PREFIX = "textgraph-key-"


def save_model(model: Model, path: Path) -> None:
    """Write the model and, if it has anything to seal, a key beside it."""
    has_secrets = len(model.record.personal_rows) or model.shared_values
    files.save(_sealed(model, _key_in(path.parent)) if has_secrets and not model.seal else model, path)


def load_model(path: Path, *other_folders: Path) -> Model:
    """Open a model, and unseal it if its key is beside it or in one of `other_folders`."""
    model = files.load(path, Model)
    for folder in (path.parent, *other_folders) if model.seal else ():
        if model.seal and (key := _keys(folder).get(model.seal.key_name)):
            return _unsealed(model, model.seal, key)
    return model


def _sealed(model: Model, key: bytes) -> Model:
    record, values, rows = model.record, model.shared_values, model.record.personal_rows
    ids, digests = list(record.ids), record.digests.copy()
    hidden = [[ids[row] for row in rows], digests[rows].tolist(), values.values.hashes.tolist() if values else []]
    for row in rows.tolist():
        ids[row], digests[row] = f"#{row + 1}", 0
    nonce = secrets.token_hex(16)
    return replace(
        model,
        record=replace(record, ids=ids, digests=digests),
        shared_values=values and replace(values, values=WordIndex(np.arange(len(values.values), dtype=np.uint64))),
        seal=Seal(_name_of(key), nonce, _cipher(np.frombuffer(json.dumps(hidden).encode(), np.uint8), key, nonce)),
    )


def _unsealed(model: Model, seal: Seal, key: bytes) -> Model:
    ids, digests, hashes = json.loads(_cipher(seal.contents, key, seal.nonce).tobytes())
    record, rows = model.record, model.record.personal_rows
    record.digests[rows] = np.array(digests, np.uint64)
    for row, name in zip(rows.tolist(), ids, strict=True):
        record.ids[row] = name
    values = model.shared_values and replace(model.shared_values, values=WordIndex(np.array(hashes, np.uint64)))
    return replace(model, shared_values=values, seal=None)


def _cipher(data: np.ndarray, key: bytes, nonce: str) -> np.ndarray:
    """SHAKE-256 as a stream cipher. The same call encrypts and decrypts."""
    return np.asarray(data ^ np.frombuffer(shake_256(key + nonce.encode()).digest(len(data)), np.uint8))


def _key_in(folder: Path) -> bytes:
    """The folder's key, which is made if it has none."""
    for key in _keys(folder).values():
        return key
    key = secrets.token_hex(32).encode()
    with replacing(folder / _name_of(key), private=True) as scratch:
        scratch.write_bytes(key)
    return key


def _keys(folder: Path) -> dict[str, bytes]:
    """By the name that each key's contents give it, so that a damaged key matches no model."""
    found = {}
    for file in sorted(folder.glob(f"{KEY_PREFIX}*")):
        with suppress(OSError):
            if _name_of(key := file.read_bytes().strip()) == file.name:
                found[file.name] = key
    return found


def _name_of(key: bytes) -> str:
    return KEY_PREFIX + sha256(key).hexdigest()[:12]
