import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import MultiLabelBinarizer

from textgraph.core.labels import LabelSpace, RowLabels


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(["a", "b > c", "维修", "01"]), unique=True).map(tuple), min_size=1))
def test_rows_are_encoded_as_scikit_learn_does_and_come_back(rows):
    labels = RowLabels.of(rows)
    np.testing.assert_array_equal(labels.indicator(), MultiLabelBinarizer().fit_transform(rows))
    assert labels.space.decode(labels.indicator()) == [tuple(sorted(row)) for row in rows]
    assert labels.cells() == ["|".join(sorted(row)) for row in rows]


def test_spellings_and_aliases_mean_one_class():
    space = LabelSpace.of([("Noise",), ("ｎｏｉｓｅ",), ("Noise", "1"), ("1.0",), ("01",)])
    assert space == LabelSpace(["01", "1", "Noise"], {"ｎｏｉｓｅ": "Noise", "1.0": "1"})
    renamed = LabelSpace(["a > b", "c"], {"old": "c"})
    assert [renamed.find(label) for label in ("OLD", "A > B", "a")] == [1, 0, None]
    assert renamed.paths == [("a", "b"), ("c",)] and renamed.including([("old", "b", "a")]).names == ["a > b", "c", "a"]
