import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from textgraph.core.nodes import Supervision
from textgraph.models.folds import cross_validation_folds


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 15)), min_size=1, max_size=40))
def test_repeats_never_straddle_a_fold_and_the_last_fold_is_taught_everything(rows):
    classes, groups = np.array(rows).T
    *folds, whole = cross_validation_folds(
        Supervision(np.eye(4, dtype=bool)[classes], np.arange(len(rows)), False, groups)
    )
    assert len(whole.train) == len(rows) and not len(whole.held_out)
    for fold in folds:
        assert not set(groups[fold.train]) & set(groups[fold.held_out])
        assert len(fold.train) and len(fold.train) + len(fold.held_out) == len(rows)
    held_out = [row for fold in folds for row in fold.held_out]
    assert len(held_out) == len(set(held_out))
