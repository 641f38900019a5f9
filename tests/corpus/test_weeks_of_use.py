"""Whatever happens to a corpus folder, each person's label is on the text that they read, and there is no other."""

import csv
import itertools
import random
import re
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import openpyxl
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.toy_corpora import topical, trained
from textgraph import Project
from textgraph.corpus import read_corpus

CLASSES = ["Roads > Holes", "Roads > Lamps", "Noise > Bars"]
ID_STYLES = {"counted": str, "padded": "{:03}".format, "long": lambda n: str(20240301000000 + n), "none": None}
picks = st.integers(0, 10**6)


@cache
def model():
    """Sure of every text, so that its outputs are full of `safe_label`s."""
    classes = [row % 3 for row in range(120)]
    return trained(topical(classes, words=8), [CLASSES[number] for number in classes])


def tag_of(text):
    """Every message has one word that no other has, by which the test knows it."""
    return re.search("tag[a-z]+", text)[0]


@dataclass
class Export:
    style: str
    rows: list  # of [id, text, label]
    files: list = field(default_factory=list)
    # A label whose row has lost both its id and its text cannot be found, so each export gets only one kind of change.
    changed: str = ""

    def save(self):
        table = [row[self.style == "none" :] for row in [["id", "text", "label"], *self.rows]]
        for path in self.files:
            with path.open("w", encoding="gbk", newline="") as file:
                csv.writer(file).writerows(table)


class WeeksOfUse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.project, self.count = Path(self.scratch.name), Project(None), itertools.count()
        self.exports = []
        self.in_outputs = {}  # by tag, the export's label of each message that an output in the folder keeps there
        self.typed = {}  # by tag, the last label typed in an output
        self.given = []  # (key, tag, label) for each line of corrections.csv

    def teardown(self):
        self.scratch.cleanup()

    def new_file(self, pick, suffix="csv"):
        return self.folder / f"{'az'[pick % 2]}{next(self.count)}.{suffix}"

    @initialize(style=st.sampled_from(list(ID_STYLES)))
    def start(self, style):
        self.add_export(style, 6, 0)
        self.rebuild()

    @rule(style=st.sampled_from(list(ID_STYLES)), size=st.integers(3, 9), pick=picks)
    def add_export(self, style, size, pick):
        rows = []
        for number, words in enumerate(topical([n % 3 for n in range(size)], next(self.count), words=8), 1):
            tag = "tag" + "".join(chr(ord("a") + int(digit)) for digit in str(next(self.count)))
            identifier = ID_STYLES[style] and ID_STYLES[style](number)
            rows.append([identifier, f"{tag} {words} call Ann on 13800138000", CLASSES[number % 3] * (number % 2)])
        self.exports.append(export := Export(style, rows, [self.new_file(pick)]))
        export.save()

    @rule(pick=picks, renumber=st.booleans())
    def sort_again(self, pick, renumber):
        export = self.exports[pick % len(self.exports)]
        ids = [row[0] for row in export.rows]
        random.Random(pick).shuffle(export.rows)
        if renumber and export.changed != "texts":
            export.rows, export.changed = [[new, *row[1:]] for new, row in zip(ids, export.rows, strict=True)], "ids"
        export.save()

    @rule(pick=picks)
    def rename(self, pick):
        files = self.exports[pick % len(self.exports)].files
        files[0] = files[0].rename(self.new_file(pick))

    @rule(pick=picks)
    def copy(self, pick):
        (export := self.exports[pick % len(self.exports)]).files.append(self.new_file(pick))
        export.save()

    @rule(pick=picks)
    def save_export_from_excel(self, pick):
        export = self.exports[pick % len(self.exports)]
        for row in export.rows:
            row[0] = as_excel_shows(row[0])
        export.save()

    @precondition(lambda self: self.given)
    @rule()
    def save_corrections_from_excel(self):
        with (path := self.folder / "corrections.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [[as_excel_shows(row[0]), *row[1:]] for row in csv.reader(file)]
        with path.open("w", encoding="gbk", newline="") as file:
            csv.writer(file).writerows(rows)

    @rule(pick=picks, rows=st.sets(st.integers(0, 2), min_size=1))
    def redact(self, pick, rows):
        export = self.exports[pick % len(self.exports)]
        if export.style in ("counted", "padded") and export.changed != "ids":
            export.changed = "texts"
            for row in rows:
                export.rows[row][1] = export.rows[row][1].replace("Ann on 13800138000", "[removed]")
            export.save()

    @precondition(lambda self: len(self.exports) > 1)
    @rule(pick=picks)
    def remove(self, pick):
        for path in self.exports.pop(pick % len(self.exports)).files:
            path.unlink()

    @rule()
    def rebuild(self):
        self.project.build(self.folder)

    @rule(pick=picks, label=st.sampled_from(CLASSES))
    def label(self, pick, label):
        """On the last build, which may be older than the folder."""
        built = self.project.built
        row = pick % len(built.ids)
        self.project.label({built.keys[row]: label})
        self.given.append((built.keys[row], tag_of(built.texts[row]), label))

    @precondition(lambda self: self.given and self.given[-1][0] in self.project.built.keys)
    @rule()
    def undo(self):
        key, _, label = self.given.pop()
        self.project.undo_label({key: label})

    @rule(pick=picks, label=st.sampled_from(["", *CLASSES]))
    def classify_into_the_folder(self, pick, label):
        export, classifier = self.exports[pick % len(self.exports)], Project(None)
        classifier.model = model()
        classifier.classify(export.files[0], output=(path := self.new_file(pick, "xlsx")))
        self.in_outputs |= {tag_of(text): given for _, text, given in export.rows}
        if label:
            book = openpyxl.load_workbook(path)
            book.active.cell(2, [cell.value for cell in book.active[1]].index("corrected") + 1, label)
            book.save(path)
            self.typed[tag_of(export.rows[0][1])] = label

    @rule(pick=picks)
    def list_into_the_folder(self, pick):
        self.project.similar(self.project.built.texts[0], top=20, output=self.new_file(pick))

    @invariant()
    def labels_are_where_they_were_given(self):
        exported = {tag_of(text): (text, label) for export in self.exports for _, text, label in export.rows}
        expected = self.in_outputs | {tag: label for tag, (_, label) in exported.items()}
        corrected = self.typed | {tag: label for _, tag, label in self.given}
        expected = {tag: corrected.get(tag, label) for tag, label in expected.items()}
        corpus = read_corpus(self.folder)
        found = [(tag_of(text), "|".join(labels)) for text, labels in zip(corpus.texts, corpus.labels, strict=True)]
        assert sorted(found) == sorted(expected.items())
        assert {text for text, _ in exported.values()} <= set(corpus.texts)
        is_listed = any("labels not used" in note for note in corpus.notes)
        assert is_listed == any(tag not in expected for _, tag, _ in self.given)


def as_excel_shows(cell):
    if not (cell and cell.isdigit()):
        return cell
    return f"{int(cell):.2E}" if len(cell) > 11 else str(int(cell))


TestWeeksOfUse = WeeksOfUse.TestCase
TestWeeksOfUse.settings = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, stateful_step_count=20, phases=[Phase.generate]
)
