"""Text vectors from any sentence-transformers model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache, partial
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.linalg import floats, row_dots, unit_rows
from textgraph.core.run import Note, unheard
from textgraph.features import chunks
from textgraph.features.encoder_folder import config_of, digest_of, locate, prefix_of, question_of, read_model
from textgraph.text import normalise

if TYPE_CHECKING:
    from torch import Tensor

_CHUNK_TOKENS = 128
_SPECIAL_TOKENS = 2  # that open and close a chunk
_WORK_A_TEXT = 12 * 768**2  # layers x width squared: one chunk of BERT-base, or eight of a small model
_MOST_CHUNKS, _MOST_CHARS_A_TOKEN = 16, 8
_AFFORDABLE_SHARE = 0.4
_BATCH_TOKENS, _BFLOAT16_BATCH_TOKENS, _GPU_BATCH_TOKENS = 2_048, 384, 16_384
_IN_USE = Lock()  # a model's tokenizer serves one thread at a time, and torch already uses every core

type Weights = dict[str, np.ndarray]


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
    question: str = ""  # follows every chunk, and has masks whose states are the embedding
    chunk_tokens: int = _CHUNK_TOKENS
    most_chunks: int = _MOST_CHUNKS  # of one text

    @classmethod
    def find(cls, name: str, note: Note = unheard) -> "Encoder":
        """Record the encoder that a hub name or a folder stands for now, downloading it if need be."""
        folder, revision = locate(name, note=note)
        name = name if revision else str(folder)  # a saved model may be opened from another directory
        config = config_of(folder)
        work = config.get("num_hidden_layers", 12) * config.get("hidden_size", 768) ** 2
        most_chunks = int(np.clip(_WORK_A_TEXT // work, 1, _MOST_CHUNKS))
        prefix, question = prefix_of(name, folder), question_of(folder)
        return cls(name, revision, digest_of(folder), prefix, question=question, most_chunks=most_chunks)

    @property
    def identity(self) -> tuple[object, ...]:
        """All that decides an embedding. Where the files are does not."""
        reading = self.whole_words, self.question, self.chunk_tokens, self.most_chunks
        return self.digest, self.prefix, *reading

    @property
    def affordable_share(self) -> float:
        """Of new texts, those that it can embed in under half the time that BERT-base takes for all of them."""
        # A lighter model was given more chunks in proportion, and a question lengthens a short text by a third.
        return min(1, _AFFORDABLE_SHARE * self.most_chunks * (0.75 if self.question else 1))

    def embeds_like(self, other: "Encoder | None") -> bool:
        return other is not None and self.identity == other.identity

    def embed(self, texts: Sequence[str], device: str = "auto", tuned_weights: Weights | None = None) -> np.ndarray:
        """Return the mean embedding of each text's chunks, at length 1. Any encoder but the recorded one is refused."""
        import torch

        with _IN_USE, torch.no_grad():
            model = self.model(device, tuned_weights)
            chunked = [self.chunks(model, text) for text in texts] or [[""]]
            flat = [chunk for pieces in chunked for chunk in pieces]
            found: dict[str, np.ndarray] = {}
            for batch in self._batches(model, list(dict.fromkeys(flat))):
                found.update(zip(batch, self.vectors(model, batch).cpu().numpy(), strict=True))
        weighted = np.stack([found[chunk] * len(chunk) for chunk in flat])
        return unit_rows(np.add.reduceat(weighted, np.cumsum([0, *map(len, chunked[:-1])]))[: len(texts)])

    def model(self, device: str, tuned_weights: Weights | None = None) -> Any:
        """The sentence-transformers model, which is shared and must not be changed."""
        plain = _load(self.name, self.revision, self.digest, device)
        return _with_weights(plain, tuned_weights) if tuned_weights else plain

    def vectors(self, model: Any, chunks: list[str]) -> "Tensor":
        """One batch's embeddings, at length 1."""
        import torch

        inputs = model.preprocess([chunk + self.question for chunk in chunks], prompt=self.prefix or None)
        inputs = {name: part.to(model.device) if torch.is_tensor(part) else part for name, part in inputs.items()}
        with torch.autocast("cpu", torch.bfloat16, enabled=_uses_bfloat16(model)):
            outputs = model(inputs)
        if not self.question:
            return torch.nn.functional.normalize(outputs["sentence_embedding"].float())
        is_mask = (outputs["input_ids"] == model.tokenizer.mask_token_id)[..., None]
        return torch.nn.functional.normalize((outputs["token_embeddings"].float() * is_mask).sum(1))

    def _batches(self, model: Any, chunks: list[str]) -> Iterator[list[str]]:
        """Chunks of one length go together, so that none is padded.

        How bfloat16 rounds depends on a batch's shape. So each such batch is filled up to a size that depends only on
        its length, and a text gets the same embedding whatever texts come with it.
        """
        by_length, is_fixed = defaultdict(list), _uses_bfloat16(model)
        for chunk in chunks:
            by_length[_token_count(model, self.prefix + chunk + self.question)].append(chunk)
        tokens = (
            _BFLOAT16_BATCH_TOKENS if is_fixed else _BATCH_TOKENS if model.device.type == "cpu" else _GPU_BATCH_TOKENS
        )
        for length, some in by_length.items():
            size = max(tokens // length, 1)
            for start in range(0, len(some), size):
                batch = some[start : start + size]
                yield batch + batch[:1] * (size - len(batch)) * is_fixed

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

    def queries(self, embeddings: np.ndarray) -> np.ndarray:
        """Class names' embeddings, as vectors to multiply `features` by.

        Names resemble each other more than any text, so they are centred on their own mean. The whitening is undone,
        since a corpus's strongest directions are those of its topics.
        """
        if self.whitening is None:
            raise _changed(self.name)
        return unit_rows(floats((embeddings - embeddings.mean(0)) @ np.linalg.pinv(self.whitening)))

    def chunks(self, model: Any, text: str) -> list[str]:
        """The pieces of a text that are read."""
        text = normalise(text)
        if _is_static(model):  # it averages any number of tokens
            return [text]
        limit, around = min(model.max_seq_length or self.chunk_tokens, self.chunk_tokens), self.prefix + self.question
        if not self.whole_words:
            return chunks.by_characters(text, partial(_token_count, model), limit - _SPECIAL_TOKENS, self.most_chunks)
        if len((around + text).encode()) + _SPECIAL_TOKENS < limit:  # a token is at least a byte
            return [text]
        if self.most_chunks == 1:
            text = text[: _MOST_CHARS_A_TOKEN * limit]  # the rest would only be cut up and thrown away
        return chunks.by_words(text, lambda piece: _token_count(model, around + piece), limit, self.most_chunks)


def _is_static(model: Any) -> bool:
    from transformers import PreTrainedTokenizerBase

    return not isinstance(model.tokenizer, PreTrainedTokenizerBase)


def _token_count(model: Any, text: str) -> int:
    return 1 if _is_static(model) else len(model.tokenizer.encode(text, verbose=False))


def _uses_bfloat16(model: Any) -> bool:
    """Only on a CPU that has it. Emulated, it is slower than float32, and a GPU is quick enough without."""
    import torch

    return model.device.type == "cpu" and not _is_static(model) and torch.cpu._is_avx512_bf16_supported()


_last_tuned: list[Any] = [None, None, None]


def _with_weights(plain: Any, weights: Weights) -> Any:
    """A copy of the model with some weights replaced. The last one made is kept."""
    import torch

    if _last_tuned[0] is not plain or _last_tuned[1] is not weights:
        tuned = deepcopy(plain)
        tuned.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, strict=False)
        _last_tuned[:] = plain, weights, tuned
    return _last_tuned[2]


@cache
def _load(name: str, revision: str, digest: str, device: str) -> Any:
    from textgraph.core.devices import choose_device

    folder, _ = locate(name, revision)
    if digest and digest != digest_of(folder):
        raise _changed(name)
    model = read_model(str(folder), device=str(choose_device(device)), local_files_only=True)
    # The weights are mapped from their file, and would change with it. In half precision they are slow and inexact.
    for weights in model.float().eval().parameters():
        weights.data = weights.data.clone()
    if hasattr(model.tokenizer, "no_truncation"):  # a static model's, which may have been saved with a limit
        model.tokenizer.no_truncation()
    return model


def _changed(name: str) -> TextGraphError:
    return TextGraphError(
        f"{name} is not the encoder that this corpus was built with: its weights, vocabulary or settings differ. "
        "Put that encoder back, or build and train again with this one."
    )
