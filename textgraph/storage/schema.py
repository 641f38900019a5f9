"""What a saved file may hold: each kind of object, its fields, and the class that it is opened as.

The kinds and fields are the format, and change only with a migration. The classes may move or be renamed freely, and
a field whose attribute has another name is written `field=attribute`. Nothing else is ever made from a file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

SCHEMA = {
    "build": (
        "pipeline.build:Build",
        "ids texts labels digests synonyms columns analysis origin other_columns checks dates votes",
    ),
    "dates": ("core.dates:Dates", "column day_numbers notes"),
    "checks": ("core.checks:Checks", "rows rounds reached"),
    "analysis": (
        "pipeline.build:Analysis",
        "fingerprint stages tokens groups=repeats embeddings edges linkers hubs shared_values taught_by_links",
    ),
    "model": (
        "pipeline.model:Model",
        "name space stages sources linkers uses_links hubs shared_values scorer calibration review columns record "
        "label_type label_columns novelty levels seal",
    ),
    "record": (
        "pipeline.model:Record",
        "ids digests labels logits held_out held_out_logits baseline_logits weights=sample_weight notes recipe seed "
        "build=build_stamp novelty familiarity check check_rows personal_rows",
    ),
    "seal": ("pipeline.model:Seal", "key_name nonce contents"),
    "check-result": (
        "pipeline.check_result:CheckResult",
        "rows skipped accuracy precision_range newest is_worse too_few depth forecast",
    ),
    "columns": ("corpus.columns.request:Columns", "text label id sheet links link_separators"),
    "label-space": ("core.labels:LabelSpace", "names aliases descriptions listed"),
    "row-labels": ("core.labels:RowLabels", "space matrix sources"),
    "stages": ("pipeline.stages:Stages", "tokenizer extractor featuriser encoder"),
    "tokens": ("text.tokens:Tokens", "words ids offsets kinds gaps"),
    "tokenizer": (
        "text.tokenizer:Tokenizer",
        "backend userdict stopwords ltp_model built_in_stopwords masks_identifiers closes_spaces names",
    ),
    "word-index": ("text.word_index:WordIndex", "hashes"),
    "keywords": ("text.keywords:KeywordExtractor", "words document_counts rows pairs weights listed"),
    "names": ("text.names:Names", "hashes"),
    "phrase-words": ("text.phrase_words:PhraseWords", "fillers negations endings suffixes surnames"),
    "keyword-weights": (
        "text.keyword_weights:KeywordWeights",
        "roles by_width cues most_tokens words_a_row prior_texts prior_text_length guards_edges",
    ),
    "featuriser": ("features.featuriser:Featuriser", "vocabulary tfidf projections"),
    "vocabulary": ("features.words:Vocabulary", "words idf"),
    "tfidf": ("features.tfidf:Tfidf", "terms whole counts rows fewest_rows word_share"),
    "projection": ("features.projection:Projection", "source table scales centre"),
    "encoder": (
        "features.encoder:Encoder",
        "name revision digest prefix whole_words reads_any_word centre whitening question chunk_tokens most_chunks",
    ),
    "alias": ("graphs.base:Alias", "origin"),
    "similar-rows": ("graphs.similar:SimilarRows", "source neighbours index"),
    "similar-behaviour": ("graphs.behaviour:SimilarBehaviour", "source neighbours index"),
    "enhanced": ("graphs.enhanced:Enhanced", "added"),
    "external-words": ("graphs.external:ExternalWords", "keywords rarity similar"),
    "external-nodes": ("graphs.external:ExternalNodes", "source neighbours words index"),
    "shared-values": ("graphs.shared_values:SharedValues", "values idf index"),
    "postings": ("graphs.postings:Postings", "keys depth shortlist"),
    "cells": ("graphs.cells:Cells", "keys centres homes probes"),
    "calibration": ("models.calibration:Calibration", "multi scale shift whole offsets branches"),
    "review": (
        "models.review:ReviewPolicy",
        "threshold least_familiar precision accepted slope shift novel_is_wrong unlinked unfamiliar",
    ),
    "novelty": ("models.novelty.detector:NoveltyDetector", "reader scores chances is_shift"),
    "tree": ("models.tree:TreeScorer", "scorers spreads"),
    "linear-scores": ("models.svm:LinearScores", "sparse_source term_weights dense_weights bias"),
    "linear": ("models.linear:Linear", "scores sharpness"),
    "dgat": ("models.dgat.scorer:Dgat", "readers beliefs fusion linked consultants"),
    "network-channel": (
        "models.dgat.network_scorer:NetworkScorer",
        "shape weights table axes summaries graphs multi blend sureness usual_words linked_share neighbours "
        "most_words most_steps",
    ),
    "encoder-scorer": (
        "models.dgat.encoder_scorer:EncoderScorer",
        "logits multi blend asked_share sureness tuned_weights",
    ),
    "encoder-scores": ("models.dgat.encoder_scorer:EncoderScores", "weights bias"),
    "centroids": ("models.dgat.centroids:Centroids", "means"),
    "blend": ("models.blend:Blend", "linear network"),
    "assisted": ("models.papers.trainer.assisted:Assisted", "network linear blend"),
    "linked-topics": ("models.dgat.scorer:LinkedTopics", "corpus_topics own_share"),
    "fusion": ("models.dgat.fusion:Fusion", "sharpness gates attention bias"),
    "neural-scorer": ("models.papers.trainer.scorer:NeuralScorer", "blueprint=spec weights states corpus_size"),
    "blueprint": (
        "models.papers.trainer.network_spec:NetworkSpec",
        "architecture model columns lstm graphs classes multi",
    ),
}
_KINDS = {f"textgraph.{home}": kind for kind, (home, _) in SCHEMA.items()}


@dataclass
class Stored:
    """An object as a file has it."""

    kind: str
    fields: dict[str, Any]


def kind_of(cls: type) -> str | None:
    return _KINDS.get(f"{cls.__module__}:{cls.__qualname__}")


def class_of(kind: str) -> Any:
    """Imported only now, so that a file with no network in it never imports torch."""
    return resolve_name(f"textgraph.{SCHEMA[kind][0]}")


def attributes_of(kind: str) -> dict[str, str]:
    """Each field's attribute."""
    return {entry.partition("=")[0]: entry.rpartition("=")[2] for entry in SCHEMA[kind][1].split()}


def fields_of(value: object, kind: str) -> dict[str, Any]:
    return {field: getattr(value, attribute) for field, attribute in attributes_of(kind).items()}


def construct(stored: Stored) -> Any:
    values = {attribute: stored.fields[field] for field, attribute in attributes_of(stored.kind).items()}
    return class_of(stored.kind)(**values)


def rewrite(value: Any, change: Callable[[Stored], Any]) -> Any:
    """Replace every stored object within a value, the innermost first. No list or tuple holds one."""
    if isinstance(value, Stored):
        return change(Stored(value.kind, rewrite(value.fields, change)))
    return {key: rewrite(part, change) for key, part in value.items()} if isinstance(value, dict) else value
