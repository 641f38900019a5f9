import pytest

from textgraph.models.papers.trainer.settings import Training


@pytest.mark.parametrize("labels, classes, decay", [(140, 7, 1), (2000, 7, 0.1), (100, 100, 0.01)])
def test_weight_decay_falls_with_many_labels_or_classes(labels, classes, decay):
    assert Training(weight_decay=1).decay(labels, classes) == pytest.approx(decay)
