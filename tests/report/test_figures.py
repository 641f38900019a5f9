from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.neighbors import NearestNeighbors

from textgraph.core.run import Run
from textgraph.models.calibration import Calibration
from textgraph.models.metrics import margin_of_error
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.summary import describe_training
from textgraph.report.confusion import NONE, OTHERS, confusion_matrix, label_pairs
from textgraph.report.quotes import MOST_CHARS
from textgraph.report.sample import Sample


def held_out_labels(model):
    record = model.record
    truth = record.labels.take(record.held_out).indicator().argmax(1)
    return truth, record.held_out_logits.argmax(1), record.baseline_logits.argmax(1)


def test_scores_match_sklearn(qingdao):
    _, model, contents = qingdao
    (truth, *said), weights = held_out_labels(model), {"sample_weight": model.record.sample_weight}
    assert contents.summary.accuracy == pytest.approx([100 * metrics.accuracy_score(truth, s, **weights) for s in said])
    assert contents.summary.macro_f1 == pytest.approx(
        [100 * metrics.f1_score(truth, s, average="macro", **weights) for s in said]
    )
    expected = [
        *metrics.precision_recall_fscore_support(truth, said[0], **weights)[:3],
        metrics.f1_score(truth, said[1], average=None, **weights),
    ]
    found = [(label.precision, label.recall, label.f1, label.baseline_f1) for label in contents.classes]
    np.testing.assert_allclose(found, 100 * np.transpose(expected))


def test_the_margin_is_the_one_that_train_prints(qingdao):
    _, model, contents = qingdao
    assert f"±{contents.summary.margin:.0f} " in " ".join(describe_training(model))


def test_a_perfect_weighted_score_has_a_margin():
    assert margin_of_error(100 + 1e-13, 100) == pytest.approx(196 * (102 * 2 / 104**3) ** 0.5, abs=0.03)


def test_confusion_matches_sklearn_and_each_cell_holds_its_own_texts(qingdao):
    built, model, contents = qingdao
    matrix = np.zeros((len(model.space.names),) * 2, int)
    for cell in contents.confusion.cells:
        matrix[cell.given, cell.predicted] = cell.count
        assert len(cell.quotes) == cell.count
        for quote in (contents.confusion.quotes[place] for place in cell.quotes):
            row = model.position(quote.id)
            assert (quote.text, quote.predicted) == (built.texts[row], [cell.predicted])
            assert built.labels.cells()[row] == model.space.names[cell.given]
    np.testing.assert_array_equal(matrix, metrics.confusion_matrix(*held_out_labels(model)[:2]))


def test_multi_label_figures_match_sklearn(multi_label):
    _, model, contents = multi_label
    held_out = HeldOut.of(model)
    truth, said = held_out.truth, held_out.decisions.chosen
    assert contents.summary.accuracy[0] == pytest.approx(100 * metrics.accuracy_score(truth, said))
    assert contents.summary.micro_f1[0] == pytest.approx(100 * metrics.f1_score(truth, said, average="micro"))
    diagonal = [cell.count for cell in contents.confusion.cells if cell.given == cell.predicted]
    assert diagonal == metrics.multilabel_confusion_matrix(truth, said)[:, 1, 1].tolist()


@pytest.mark.parametrize(
    ("given", "predicted", "pairs"),
    [
        ([1, 1, 0], [1, 1, 0], [(0, 0), (1, 1)]),
        ([1, 1, 0], [1, 0, 1], [(0, 0), (1, 2)]),
        ([1, 1, 0], [1, 0, 0], [(0, 0), (1, NONE)]),
        ([1, 0, 0], [1, 0, 1], [(0, 0), (NONE, 2)]),
    ],
)
def test_label_sets_are_paired(given, predicted, pairs):
    assert list(label_pairs(np.array(given, bool), np.array(predicted, bool))) == pairs


def test_a_large_matrix_counts_every_row_but_embeds_few(qingdao):
    rows, classes, chance = 10_000, 120, np.random.default_rng(0)
    built = replace(qingdao[0], ids=list(map(str, range(rows))), texts=["长" * 5_000] * rows)
    truth = np.eye(classes, dtype=bool)[chance.integers(classes, size=rows)]
    said = Calibration(multi=False)(4 * truth + chance.normal(size=truth.shape))
    confusion = confusion_matrix(built, HeldOut(np.arange(rows), truth, said, truth, truth, np.ones(rows)))
    assert len(confusion.axis) == 101 and confusion.axis[-1] == OTHERS
    assert sum(cell.count for cell in confusion.cells) == rows and all(cell.quotes for cell in confusion.cells)
    assert len(confusion.quotes) <= 4_000 and len(confusion.quotes[0].text) == MOST_CHARS + 1


def test_review_curve_matches_sklearn(qingdao):
    _, model, contents = qingdao
    (truth, said, _), weights, review = held_out_labels(model), model.record.sample_weight, contents.review
    order = np.argsort(HeldOut.of(model).decisions.confidence)
    shares = 100 * (np.cumsum(weights[order]) - weights[order]) / weights.sum()
    for point in [*review.model, review.chosen]:
        rest = order[np.abs(shares - point.reviewed).argmin() :]
        expected = metrics.accuracy_score(truth[rest], said[rest], sample_weight=weights[rest])
        assert point.accuracy == pytest.approx(100 * expected)
    assert (review.model[0].accuracy, review.baseline[0].accuracy) == pytest.approx(contents.summary.accuracy)


def test_keywords_mark_their_classes(qingdao):
    _, model, contents = qingdao
    for name in ("垃圾", "口罩", "消毒"):
        assert name in [keyword.word for keyword in contents.keywords[model.space.names.index(name)][:3]]


def test_the_network_joins_keywords_to_texts_that_have_them(qingdao):
    network = qingdao[2].network
    assert all(network.words[word] in network.quotes[text].text.lower() for text, word in network.edges)
    degrees = Counter(word for _, word in network.edges)
    assert min(degrees[word] for word in range(len(network.words))) > 1


def test_the_map_gathers_texts_of_one_prediction(qingdao):
    text_map = qingdao[2].text_map
    predicted = np.array([quote.predicted[0] for quote in text_map.quotes])
    nearest = NearestNeighbors(n_neighbors=1).fit(text_map.places).kneighbors()[1][:, 0]
    assert (predicted == predicted[nearest]).mean() > 0.6


def test_the_map_never_uses_scores_that_saw_the_label(qingdao):
    built, model, _ = qingdao
    sample = Sample.of(built, model, Run.seed)
    predicted = dict(zip(sample.rows[sample.unseen], sample.predicted[sample.unseen].argmax(1), strict=True))
    for row, said in zip(model.record.held_out, held_out_labels(model)[1], strict=True):
        assert predicted.get(row, said) == said
