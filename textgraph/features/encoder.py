"""Text vectors from any sentence-transformers model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from textgraph.core.errors import TextGraphError, require
from textgraph.core.jit import spans
from textgraph.core.linalg import floats, row_dots, unit_rows
from textgraph.text import normalise

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_MAX_CHUNKS = 64  # of one text, spread evenly from its first to its last
_TEXTS_A_STEP = 1_024
_IN_USE = Lock()  # a model's tokenizer serves one thread at a time, and torch already uses every core


@dataclass
class Encoder:
    name: str  # a hub name, or a folder
    centre: np.ndarray | None = None  # the corpus's mean embedding
    whitening: np.ndarray | None = None  # keeps the corpus's few strongest directions from drowning the rest
    version: str = ""  # the identity that the corpus was embedded under

    def __post_init__(self) -> None:
        if (folder := Path(self.name).expanduser()).is_dir():
            self.name = str(folder.resolve())  # a saved model may be opened from another directory

    def identity(self) -> str:
        """Differs once a folder's files have changed, so that stale embeddings are never reused."""
        folder = Path(self.name)
        files = (
            sorted(folder.rglob("*"))
            if (folder / "config.json").is_file() or (folder / "modules.json").is_file()
            else []
        )
        return repr([self.name, *((file.name, file.stat().st_mtime_ns) for file in files if file.is_file())])

    def check(self, device: str = "auto") -> None:
        _load(self.name, device)

    def embed(self, texts: Sequence[str], device: str = "auto", exact: bool = True) -> np.ndarray:
        """Return the mean embedding of each text's chunks, at length 1.

        bfloat16 is much faster, but its rounding depends on the batch, so it is used only when `exact` is false.
        """
        import torch

        with _IN_USE:
            model = _load(self.name, device)
            place = model.device.type
            native = torch.cuda.is_bf16_supported() if place == "cuda" else place == "cpu" and _cpu_has_bfloat16()
            parts = []
            for rows in spans(len(texts), _TEXTS_A_STEP):
                chunked = [_chunks(model, normalise(text)) for text in texts[rows]] or [[""]]
                flat = [chunk for chunks in chunked for chunk in chunks]
                with torch.autocast("cuda" if place == "cuda" else "cpu", torch.bfloat16, enabled=native and not exact):
                    vectors = model.encode(flat, batch_size=64, convert_to_tensor=True, show_progress_bar=False)
                weighted = unit_rows(vectors.float().cpu().numpy()) * np.array([[len(chunk)] for chunk in flat])
                parts.append(np.add.reduceat(weighted, np.cumsum([0, *map(len, chunked[:-1])])))
        return unit_rows(np.vstack(parts)[: len(texts)])

    def fitted(self, embeddings: np.ndarray) -> "Encoder":
        centre = embeddings.mean(0)
        sample = embeddings[:: 1 + len(embeddings) // 50_000] - centre
        strengths, axes = np.linalg.eigh(sample.T @ sample)
        return replace(
            self, centre=centre, whitening=floats((axes / np.sqrt(strengths + 2 * strengths.mean() + 1e-6)).T)
        )

    def features(self, embeddings: np.ndarray) -> np.ndarray:
        if self.centre is None or self.whitening is None or self.centre.shape != embeddings.shape[1:]:
            raise TextGraphError(f"{self.name} is not the encoder that this corpus was built with. Build it again.")
        return unit_rows(row_dots((embeddings - self.centre) * embeddings.any(1, keepdims=True), self.whitening))


def _cpu_has_bfloat16() -> bool:
    import torch

    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def _chunks(model: Any, text: str) -> list[str]:
    """Cut a text into equal pieces, each short enough for the model to read whole."""
    room = min(model.max_seq_length or 512, 512) - 2
    if len(text) < room:
        return [text]
    tokens = len(model.tokenizer.encode(text, verbose=False))
    count = 1 if tokens <= room else -(-tokens * 10 // (room * 9))  # a tenth to spare, since tokens are uneven
    bounds = np.linspace(0, len(text), count + 1).astype(int)
    chosen = np.linspace(0, count - 1, min(count, _MAX_CHUNKS)).round().astype(int)
    return [text[bounds[chunk] : bounds[chunk + 1]] for chunk in chosen]


@cache
def _load(name: str, device: str) -> Any:
    advice = "Give a sentence-transformers model's hub name, or its folder."
    folder = Path(name)
    if not folder.is_dir() and (not _HUB_NAME.fullmatch(name) or ("/" in name and folder.parent.is_dir())):
        raise TextGraphError(f"There is no encoder folder at {name}. {advice}")
    if folder.is_dir() and not any((folder / file).is_file() for file in ("modules.json", "config.json")):
        raise TextGraphError(f"{name} holds no encoder: it has neither modules.json nor config.json. {advice}")
    library = require("sentence_transformers", "encoder")
    from transformers.utils import logging

    from textgraph.core.devices import choose_device

    place, bars = str(choose_device(device)), logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        return library.SentenceTransformer(name, device=place, trust_remote_code=False)
    except Exception as error:  # the hub, transformers and torch share no narrower base
        reason = str(error).strip().partition("\n")[0]
        raise TextGraphError(f"Could not load the encoder {name} ({reason}). {advice}") from error
    finally:
        if bars:
            logging.enable_progress_bar()
