"""A model small enough to hand over: a linear student of a trained one, with nothing about any row and no rare word."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from textgraph.core.jit import spans
from textgraph.core.nodes import Nodes
from textgraph.core.run import Run
from textgraph.corpus.columns.request import Columns, has_no_header, hashed
from textgraph.features.featuriser import Featuriser
from textgraph.features.tfidf import Tfidf
from textgraph.features.words import Vocabulary
from textgraph.models.linear import Linear
from textgraph.models.review import ReviewPolicy, Signals, least_familiar
from textgraph.models.svm import DesignMatrix, Samples
from textgraph.pipeline.build import Build
from textgraph.pipeline.classify import BATCH_ROWS
from textgraph.pipeline.model import Model
from textgraph.pipeline.stages import Stages
from textgraph.pipeline.tokenising import tokenise
from textgraph.pipeline.workers import open_workers
from textgraph.text import KeywordExtractor
from textgraph.text.word_index import WordIndex

_FEWEST_TEXTS = 3  # distinct ones, that must have a term
_MOST_WEIGHTS, _FEWEST_TERMS = 400_000, 20_000  # terms x classes; and terms, however many classes there are
_EXAMPLES, _EXAMPLE_CHARS = 60_000, 12_000_000
_SHARE_THAT_NEEDS_THE_ENCODER = 0.3
_COST, _PASSES = 1.0, 4
_KEPT_SHARE = 0.2  # of the weights, with many classes: a student of logits spreads them more widely than an SVM


def distilled(build: Build, model: Model, run: Run) -> Model:
    """The student regresses the model's logits and novelty score, so the calibration and thresholds carry over."""
    analysis = build.analysis
    distinct = [build.texts[row] for row in np.unique(analysis.groups).tolist()]
    with open_workers() as workers:  # the names are learnt again, so that near-repeats of one text make none
        plain = replace(model.stages.tokenizer, userdict=[], stopwords=[])  # the user's own lists may name people
        tokenizer, tokens = tokenise(plain, distinct, workers, run.progress)
    tfidf = _commonest(Tfidf.fit(tokens), max(_MOST_WEIGHTS // len(model.space), _FEWEST_TERMS))
    no_words = Vocabulary(WordIndex(np.zeros(0, np.uint64)), np.zeros(0, np.float32))
    stages = Stages(tokenizer, KeywordExtractor.fit(tokens, _FEWEST_TEXTS), Featuriser(no_words, tfidf))

    texts, parts, answers = _spliced(build.texts, np.random.default_rng(run.seed)), [], []
    for rows in spans(len(texts), BATCH_ROWS):
        run.progress("Asking the model", rows.start / len(texts))
        nodes = model.featurise(texts[rows], None, run.device).nodes
        nodes.texts = None  # asking the encoder would take hours, and it has already taught the rest of the model
        novelty = model.novelty.reader(nodes) if model.novelty else np.zeros((len(nodes), 1))
        answers.append(np.hstack([model.scorer.logits(nodes, run.device), novelty]))
        parts.append((Nodes({"tfidf": tfidf(tokenizer(texts[rows]))}), np.arange(len(nodes))))
    targets = np.vstack(answers, dtype=np.float32)
    samples = Samples(np.arange(len(targets)), targets - targets.mean(0), _COST, hinge=False)
    design = DesignMatrix(parts, "tfidf", {}, bias=0.3)
    student = design.fit(samples, 0, _PASSES, run.seed)
    bias = student.bias + targets.mean(0)
    classes = replace(student, term_weights=student.term_weights[:, :-1].copy(), bias=bias[:-1] + 0.5)
    novelty_reader = replace(student, term_weights=student.term_weights[:, -1:].copy(), bias=bias[-1:])

    least = least_familiar(stages.featurise_tokens(tokens, [], None, np.ones(len(tokens), int)).familiarity)
    by_row = {part.name: getattr(model.record, part.name) for part in fields(model.record)}
    emptied: dict[str, Any] = {
        name: value[:0] for name, value in by_row.items() if isinstance(value, np.ndarray | list)
    }
    space = replace(model.space, descriptions={})
    floor = _least_sure_chance(model, targets[: min(len(build.texts), len(texts) // 2), :-1])
    return replace(
        model,
        space=space,
        seal=None,
        stages=stages,
        sources=["tfidf"],
        linkers={},
        uses_links=False,
        hubs=np.arange(0),
        shared_values=None,
        scorer=Linear(design.pruned(classes, _KEPT_SHARE * len(model.space)), sharpness=1),
        review=_for_student(model.review, least, floor),
        levels={depth: _for_student(policy, least, floor) for depth, policy in model.levels.items()},
        columns=Columns()
        if has_no_header(model.columns)
        else replace(model.columns.renamed(hashed), links=(), link_separators=()),
        record=replace(
            model.record, **emptied, labels=replace(model.record.labels.take([]), space=space), build_stamp=""
        ),
        novelty=model.novelty and replace(model.novelty, reader=novelty_reader),
    )


def _least_sure_chance(model: Model, logits: np.ndarray) -> float:
    """The chance below which the model would have asked its encoder, given some corpus texts' logits without it."""
    if model.stages.encoder is None or "encoder" in model.sources:
        return 0
    return float(np.quantile(model.calibration(logits).confidence, _SHARE_THAT_NEEDS_THE_ENCODER))


def _for_student(policy: ReviewPolicy, familiarity: float, least_chance: float) -> ReviewPolicy:
    """The student reads no links, knows fewer words, and passes no row that only the encoder could have settled."""
    policy = policy.unlinked or policy
    [floor] = policy.confidence(Signals(np.array([least_chance]), np.zeros(1), np.ones(1), np.zeros(1, bool))).tolist()
    threshold = max(policy.threshold, floor) if least_chance else policy.threshold
    return replace(policy, threshold=threshold, least_familiar=familiarity, unfamiliar=None)


def _commonest(tfidf: Tfidf, most: int) -> Tfidf:
    fewest = max(_FEWEST_TEXTS, int(np.sort(tfidf.counts)[:-most].max(initial=0)) + 1)
    kept = tfidf.counts >= fewest
    return replace(
        tfidf, terms=tfidf.terms[kept], whole=tfidf.whole[kept], counts=tfidf.counts[kept], fewest_rows=fewest
    )


def _spliced(texts: list[str], random: np.random.Generator) -> list[str]:
    """The corpus's texts, then the start of one joined to the end of another, to show what each part of them counts."""
    count = int(min(_EXAMPLES, _EXAMPLE_CHARS * len(texts) / max(sum(map(len, texts)), 1)))
    whole = [texts[row] for row in random.permutation(len(texts))[: count // 2]]
    pairs, cuts = random.integers(len(texts), size=(count - len(whole), 2)), random.random(count - len(whole))
    return whole + [
        f"{texts[first][: int(cut * len(texts[first]))]} {texts[second][int(cut * len(texts[second])) :]}"
        for (first, second), cut in zip(pairs.tolist(), cuts.tolist(), strict=True)
    ]
