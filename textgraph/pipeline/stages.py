"""The fitted stages that take texts to features. The corpus and new texts pass through the same ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from textgraph.core.nodes import Nodes, Texts
from textgraph.features.encoder import Encoder
from textgraph.features.familiarity import familiarity
from textgraph.features.featuriser import Featuriser
from textgraph.text import KeywordExtractor, Keywords, Tokenizer, Tokens


@dataclass
class Featurised:
    nodes: Nodes
    found: Keywords
    familiarity: np.ndarray

    @property
    def keywords(self) -> list[str]:
        """Each row's phrases, joined by "|"."""
        return self.found.phrases


@dataclass
class Stages:
    tokenizer: Tokenizer
    extractor: KeywordExtractor
    featuriser: Featuriser
    encoder: Encoder | None = None

    def featurise(
        self, texts: Sequence[str], sources: Collection[str], device: str = "auto", embeddings: np.ndarray | None = None
    ) -> Featurised:
        """If there is an encoder, the nodes carry their texts, so that a model can have some embedded later."""
        if self.encoder and embeddings is None and "encoder" in sources:
            embeddings = self.encoder.embed(texts, device)
        featurised = self.featurise_tokens(self.tokenizer(texts), {*sources, "encoder"}, embeddings)
        featurised.nodes.texts = self.texts_for_encoder(texts)
        return featurised

    def texts_for_encoder(self, texts: Sequence[str]) -> Texts | None:
        return Texts(np.fromiter(texts, object, len(texts)), self.encoder) if self.encoder else None

    def featurise_tokens(
        self, tokens: Tokens, sources: Collection[str], embeddings: np.ndarray | None, copies: np.ndarray | None = None
    ) -> Featurised:
        keywords = self.extractor.extract(tokens)
        nodes = self.featuriser(tokens, keywords, sources)
        if self.encoder and embeddings is not None and "encoder" in sources:
            nodes.features["encoder"] = self.encoder.features(embeddings)
        return Featurised(nodes, keywords, familiarity(tokens, self.featuriser.tfidf, copies))


def digests(texts: Sequence[str]) -> np.ndarray:
    """A 64-bit hash of each text."""
    hashes = (blake2b(text.strip().encode("utf-8", "surrogatepass"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), np.uint64).copy()
