"""Small generated corpora, and short cuts through the pipeline."""

import csv
import io
from dataclasses import replace

import numpy as np

from textgraph.core.labels import RowLabels
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.corpus import Columns, Corpus
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.pipeline.build import BuildOptions, build
from textgraph.pipeline.train import train


def corpus_of(texts, labels=None, links=()):
    labels = list(map(parse_labels, labels or [""] * len(texts)))
    pairs = np.array(links, np.int64).reshape(-1, 2)
    return Corpus([f"r{row}" for row in range(len(texts))], list(texts), labels, pairs, [], [], [], Columns(), [])


def built(texts, labels=None, links=()):
    return build(corpus_of(texts, labels, links), BuildOptions(), Run())


def relabelled(build, labels):
    return replace(build, labels=RowLabels.of(list(map(parse_labels, labels))))


def trained(texts, labels, links=(), model="fast", changes=()):
    return train(built(texts, labels, links), load_recipe(model, changes), Run())


def topical(classes, seed=0, words=40, own=4, shared=4):
    """A text for each class number: some words of that class's own, and some that every class uses."""
    lexicon = np.random.default_rng(0).integers(97, 123, (max(classes) + 2, words, 7), np.uint8).view("S7")[..., 0]
    random = np.random.default_rng(seed)
    drawn = ([*random.choice(lexicon[number + 1], own), *random.choice(lexicon[0], shared)] for number in classes)
    return [b" ".join(random.permutation(text)).decode() for text in drawn]


def write_table(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_table(source):
    """Rows as dicts, from a file or from printed CSV."""
    text = source if isinstance(source, str) else source.read_bytes().decode("utf-8")
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
