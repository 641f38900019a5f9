"""Text vectors from any sentence-transformers model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.jit import spans
from textgraph.core.linalg import floats, row_dots, unit_rows
from textgraph.features import chunks
from textgraph.features.encoder_folder import digest_of, locate, prefix_of, read_model
from textgraph.text import normalise

_MAX_TOKENS = 512  # in a chunk
_SPECIAL_TOKENS = 2  # that open and close it
_TEXTS_A_STEP = 1_024
_IN_USE = Lock()  # a model's tokenizer serves one thread at a time, and torch already uses every core


@dataclass
class Encoder:
    name: str  # a hub name, or a folder's absolute path
    revision: str  # a hub model's commit
    digest: str  # of the encoder's files; "" if it was not recorded
    prefix: str  # goes before every chunk
    whole_words: bool = True  # whether chunks end between words
    reads_any_word: bool = True  # whether a word that the corpus lacks, or a stop word, is then evidence
    centre: np.ndarray | None = None  # the corpus's mean embedding
    whitening: np.ndarray | None = None  # keeps the corpus's few strongest directions from drowning the rest

    @classmethod
    def find(cls, name: str) -> "Encoder":
        """Record the encoder that a hub name or a folder stands for now, downloading it if need be."""
        folder, revision = locate(name)
        name = name if revision else str(folder)  # a saved model may be opened from another directory
        return cls(name, revision, digest_of(folder), prefix_of(name, folder))

    def embeds_like(self, other: "Encoder | None") -> bool:
        """Whether the other's embeddings can stand for this one's, wherever its files were."""
        return other is not None and all(
            getattr(self, field) == getattr(other, field) for field in ("digest", "prefix", "whole_words")
        )

    def embed(self, texts: Sequence[str], device: str = "auto", exact: bool = True) -> np.ndarray:
        """Return the mean embedding of each text's chunks, at length 1. Any encoder but the recorded one is refused.

        bfloat16 is much faster, but its rounding depends on the batch, so it is used only when `exact` is false.
        """
        import torch

        with _IN_USE:
            model = _load(self.name, self.revision, self.digest, device)
            place = model.device.type
            native = (
                torch.cuda.is_bf16_supported(including_emulation=False)
                if place == "cuda"
                else place == "cpu" and _cpu_has_bfloat16()
            )
            parts = []
            for rows in spans(len(texts), _TEXTS_A_STEP):
                chunked = [self._chunks(model, normalise(text)) for text in texts[rows]] or [[""]]
                flat = [chunk for pieces in chunked for chunk in pieces]
                with torch.autocast("cuda" if place == "cuda" else "cpu", torch.bfloat16, enabled=native and not exact):
                    vectors = model.encode(
                        flat, prompt=self.prefix or None, batch_size=64, convert_to_tensor=True, show_progress_bar=False
                    )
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
            raise _changed(self.name)
        return unit_rows(row_dots((embeddings - self.centre) * embeddings.any(1, keepdims=True), self.whitening))

    def _chunks(self, model: Any, text: str) -> list[str]:
        from transformers import PreTrainedTokenizerBase

        if not isinstance(model.tokenizer, PreTrainedTokenizerBase):  # a static model averages any number of tokens
            return [text]
        limit = min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)

        def count_tokens(piece: str) -> int:
            return len(model.tokenizer.encode(piece, verbose=False))

        if not self.whole_words:
            return chunks.by_characters(text, count_tokens, limit - _SPECIAL_TOKENS)
        if len((self.prefix + text).encode()) + _SPECIAL_TOKENS < limit:  # a token is at least a byte
            return [text]
        return chunks.by_words(text, lambda piece: count_tokens(self.prefix + piece), limit)


@cache
def _load(name: str, revision: str, digest: str, device: str) -> Any:
    from textgraph.core.devices import choose_device

    folder, _ = locate(name, revision)
    if digest and digest != digest_of(folder):
        raise _changed(name)
    model = read_model(str(folder), device=str(choose_device(device)), local_files_only=True)
    # The weights are mapped from their file, and would change with it. In half precision they are slow and inexact.
    for weights in model.float().parameters():
        weights.data = weights.data.clone()
    if hasattr(model.tokenizer, "no_truncation"):  # a static model's, which may have been saved with a limit
        model.tokenizer.no_truncation()
    return model


def _changed(name: str) -> TextGraphError:
    return TextGraphError(
        f"{name} is not the encoder that this corpus was built with: its weights, vocabulary or settings differ. "
        "Put that encoder back, or build and train again with this one."
    )


def _cpu_has_bfloat16() -> bool:
    import torch

    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
