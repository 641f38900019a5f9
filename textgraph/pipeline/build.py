"""The work that needs no labels: tokens, keywords, features and graphs."""

from collections.abc import Collection
from dataclasses import astuple, dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from secrets import token_hex

import numpy as np
from scipy.sparse import csr_array

from textgraph import __version__
from textgraph.core.checks import Checks
from textgraph.core.dates import Dates
from textgraph.core.errors import TextGraphError
from textgraph.core.identifiers import holds_identifier
from textgraph.core.labels import RowLabels
from textgraph.core.linalg import unit_rows
from textgraph.core.run import Run
from textgraph.corpus import Columns, Corpus
from textgraph.corpus.columns.request import listing
from textgraph.corpus.row_keys import row_key
from textgraph.features.encoder import Encoder
from textgraph.features.encoder_choice import AUTO, encoder_for
from textgraph.features.featuriser import Featuriser
from textgraph.features.words import is_content
from textgraph.graphs import Context, Linker, link_corpus
from textgraph.graphs.links import corpus_links
from textgraph.graphs.repeats import near_repeats
from textgraph.graphs.shared_values import SharedValues, Values, topical_links
from textgraph.pipeline.embedding import embed_corpus
from textgraph.pipeline.stages import Featurised, Stages, digests
from textgraph.pipeline.tokenising import tokenise
from textgraph.pipeline.workers import Workers, open_workers
from textgraph.text import PUNCTUATION, KeywordExtractor, Tokenizer, Tokens
from textgraph.text.tokens import word_counts

_UNTAUGHT_EVERY = 8  # one row in this many teaches the topics nothing through its link values


@dataclass
class Analysis:
    """All that depends on the texts and links alone."""

    fingerprint: str
    stages: Stages
    tokens: Tokens
    repeats: np.ndarray  # for each row, the first that has the same words
    embeddings: np.ndarray | None  # the encoder's
    edges: dict[str, csr_array] = field(default_factory=dict)
    linkers: dict[str, Linker] = field(default_factory=dict)
    hubs: np.ndarray = field(default_factory=lambda: np.arange(0))  # see `corpus_links`
    shared_values: SharedValues | None = None  # its edges are among the links
    taught_by_links: np.ndarray = field(default_factory=lambda: np.arange(0))  # rows whose link values taught topics

    @cached_property
    def groups(self) -> np.ndarray:
        """Repeats and near-repeats share a number."""
        return near_repeats(self.edges["knn"], self.repeats) if "knn" in self.edges else self.repeats

    @property
    def words(self) -> list[str]:
        """The columns of the `words` features. Only a build can name them."""
        return self.stages.featuriser.vocabulary.names(self.tokens)

    def featurise(self, sources: Collection[str], stages: Stages | None = None) -> Featurised:
        featurised = (stages or self.stages).featurise_tokens(
            self.tokens, sources, self.embeddings, np.bincount(self.groups)[self.groups]
        )
        featurised.nodes.edges = dict(self.edges)
        return featurised


@dataclass
class Build:
    ids: list[str]
    texts: list[str]
    labels: RowLabels
    digests: np.ndarray
    synonyms: list[list[str]]
    columns: Columns
    analysis: Analysis
    origin: str = ""  # the corpus's path, which no output may replace
    other_columns: dict[str, list[str]] = field(default_factory=dict)  # the user's, such as dates
    checks: Checks = field(default_factory=Checks)
    dates: Dates | None = None
    votes: dict[str, np.ndarray] = field(default_factory=dict)  # each row's count, by column
    stamp: str = field(default_factory=token_hex)  # tells it from other builds; once saved, its file's

    @cached_property
    def keys(self) -> list[str]:
        return list(map(row_key, self.ids, self.texts, strict=True))

    @cached_property
    def rows_by_key(self) -> dict[str, list[int]]:
        """Copies of a text that have no id share a key."""
        return _rows_by_name(self.keys)

    def row_named(self, name: str) -> int:
        """The row that has this key, or the only one that has this id."""
        rows = self.rows_by_key.get(name) or self._rows_by_id.get(name)
        if not rows:
            raise TextGraphError(f"No corpus row has the id {name!r}. Ids here are like {self.ids[0]!r}.")
        if len(keys := list(dict.fromkeys(self.keys[row] for row in rows))) > 1:
            raise TextGraphError(f"Several texts have the id {name!r}. Give one of their keys: {listing(keys, 10)}.")
        return rows[0]

    @cached_property
    def _rows_by_id(self) -> dict[str, list[int]]:
        return _rows_by_name(self.ids)


def _rows_by_name(names: list[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows.setdefault(name, []).append(row)
    return rows


@dataclass(frozen=True)
class BuildOptions:
    tokenizer: str = "jieba"
    ltp_model: str = Tokenizer.ltp_model
    encoder: str | None = None
    scheduler: str | None = None
    workdir: Path | None = None  # where embeddings are kept until the build is saved


def build(corpus: Corpus, options: BuildOptions, run: Run, earlier: Build | None = None) -> Build:
    """Analyse a corpus. An earlier build lends all its work if only labels changed, and otherwise its embeddings."""
    labels = RowLabels.of(corpus.labels, corpus.classes, corpus.label_sources)
    userdict = [entry for entry in corpus.userdict if not holds_identifier(entry[0])]  # masking comes first
    stopwords = [word for word in corpus.stopwords if not holds_identifier(word)]
    tokenizer = Tokenizer(options.tokenizer, userdict, stopwords, options.ltp_model)
    name = encoder_for(corpus.texts) if options.encoder == AUTO else options.encoder
    encoder = Encoder.find(name, run.note) if name else None
    hashes, (links, hubs) = digests(corpus.texts), corpus_links(corpus.links, len(corpus.texts))
    choices = repr((__version__, astuple(tokenizer), encoder, run.seed, corpus.link_values)).encode("utf-8", "replace")
    fingerprint = blake2b(
        b"".join([choices, hashes.tobytes(), links.indptr.tobytes(), links.indices.tobytes()])
    ).hexdigest()
    if earlier and earlier.analysis.fingerprint == fingerprint:
        analysis = earlier.analysis
    else:
        tokenizer.check()
        with open_workers(options.scheduler) as workers:
            embeddings = _embed(encoder, corpus.texts, earlier, options.workdir, workers, run) if encoder else None
            tokenizer, tokens = tokenise(tokenizer, corpus.texts, workers, run.progress)
        analysis = _analyse(fingerprint, tokenizer, tokens, encoder, embeddings, links, corpus.link_values, hashes, run)
        analysis.hubs = hubs
    return Build(
        corpus.ids,
        corpus.texts,
        labels,
        hashes,
        corpus.synonyms,
        corpus.columns,
        analysis,
        other_columns=corpus.other_columns,
        checks=corpus.checks,
        dates=corpus.dates,
        votes=corpus.votes,
    )


def _embed(
    encoder: Encoder, texts: list[str], earlier: Build | None, folder: Path | None, workers: Workers, run: Run
) -> np.ndarray:
    known, hashes = {}, digests(texts).tolist()
    if earlier and (old := earlier.analysis).embeddings is not None and encoder.embeds_like(old.stages.encoder):
        known = dict(zip(earlier.digests.tolist(), old.embeddings, strict=True))
    found = embed_corpus(encoder, dict(zip(hashes, texts, strict=True)), known, folder, workers, run)
    return np.stack([found[digest] for digest in hashes])


def _analyse(
    fingerprint: str,
    tokenizer: Tokenizer,
    tokens: Tokens,
    encoder: Encoder | None,
    embeddings: np.ndarray | None,
    links: csr_array,
    values: Values,
    hashes: np.ndarray,
    run: Run,
) -> Analysis:
    if encoder and embeddings is not None:
        encoder = encoder.fitted(embeddings)
    shared_values, topical, taught = None, links, np.arange(0)
    if any(values):
        shared_values, edges = SharedValues.fit(values)
        # A value such as a department can give the label away, and topics learn rows by heart. So some rows teach none,
        # and those can show how the model does on a text that comes without its values.
        shown = [
            () if digest % _UNTAUGHT_EVERY == 0 else row for digest, row in zip(hashes.tolist(), values, strict=True)
        ]
        teaching = topical_links(shown, unit_rows(word_counts(tokens, is_content(tokens))))
        topical, taught = links.maximum(teaching), np.flatnonzero(np.diff(teaching.indptr))
        links = links.maximum(edges)
    stages = Stages(
        tokenizer, KeywordExtractor.fit(tokens), Featuriser.fit(tokens, topical, run.seed, run.progress), encoder
    )
    analysis = Analysis(
        fingerprint, stages, tokens, _repeats(tokens), embeddings, {"links": links} if links.nnz else {}
    )
    analysis.shared_values, analysis.taught_by_links = shared_values, taught
    run.progress("Finding neighbours", 0)
    nodes = stages.featurise_tokens(tokens, ["encoder"], embeddings).nodes
    nodes.edges = analysis.edges
    analysis.linkers = link_corpus(nodes, ["keyword", "knn", "encoder"], {}, Context())
    return analysis


def _repeats(tokens: Tokens) -> np.ndarray:
    """Number the rows so that those with the same words in the same order agree, whatever their punctuation."""
    wordlike = tokens.kinds != PUNCTUATION
    words, bounds = tokens.ids[wordlike].tobytes(), 4 * np.append(0, np.cumsum(wordlike))[tokens.offsets]
    first: dict[bytes | int, int] = {}
    rows = enumerate(pairwise(bounds.tolist()))
    return np.array([first.setdefault(words[start:end] or row, row) for row, (start, end) in rows], np.int64)
