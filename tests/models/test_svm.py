import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from textgraph.core.nodes import Nodes
from textgraph.models.svm import DesignMatrix, Samples

RANDOM, ROWS = np.random.default_rng(0), np.arange(60)
SPARSE = csr_array(random_array((60, 25), density=0.2, rng=RANDOM), dtype=np.float32)
DENSE = RANDOM.normal(size=(60, 3)).astype(np.float32)
NODES = Nodes({"tfidf": SPARSE, "lsa": DENSE})


def test_labels_give_scikit_learns_svm():
    classes = RANDOM.integers(3, size=60)
    samples = Samples(ROWS, np.eye(3)[classes], np.full((60, 1), 2.0), np.ones(60, bool))
    ours = DesignMatrix([(NODES, ROWS)], "tfidf", {}, bias=1).fit(samples, 0.5, 300, 0, tolerance=0)(NODES)
    peer = LinearSVC(tol=1e-8).fit(SPARSE.toarray(), classes)
    np.testing.assert_allclose(2 * ours - 1, peer.decision_function(SPARSE.toarray()), atol=1e-3)


def test_the_usual_tolerance_stops_near_the_optimum():
    samples = Samples(ROWS, np.eye(3)[np.arange(60) % 3], 2.0, hinge=True)
    design = DesignMatrix([(NODES, ROWS)], "tfidf", {}, bias=1)
    early, exact = design.fit(samples, 0.5, 300, 0)(NODES), design.fit(samples, 0.5, 300, 0, tolerance=0)(NODES)
    assert 0 < np.abs(early - exact).mean() < 0.03


@pytest.mark.parametrize("emphases", [1, 2], ids=["shared", "for-each-class"])
def test_guesses_give_weighted_ridge_regression_on_the_scaled_sources(emphases):
    targets, costs, emphasis = RANDOM.random((60, 2)), RANDOM.random((60, 1)), RANDOM.random((25, emphases)) + 0.1
    design = DesignMatrix([(NODES, ROWS)], "tfidf", {"lsa": 0.5}, bias=0.3)
    ours = design.fit(Samples(ROWS, targets, costs, np.zeros(60, bool)), 0.25, 300, 0, emphasis, tolerance=0)(NODES)
    scaled = np.hstack([SPARSE.toarray() * emphasis[:, -1] ** 0.5, 0.5 * DENSE, np.full((60, 1), 0.3)])
    peer = Ridge(1, fit_intercept=False).fit(scaled, targets - 0.25, costs[:, 0])
    np.testing.assert_allclose(ours[:, 1], peer.predict(scaled)[:, 1] + 0.25, atol=1e-4)
