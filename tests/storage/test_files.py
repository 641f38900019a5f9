import inspect
import json
import os
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from textgraph import TextGraphError
from textgraph.graphs.base import Alias
from textgraph.storage import files, schema

plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(st.characters()),
    lambda parts: (
        st.lists(parts, max_size=3)
        | st.tuples(parts)
        | st.dictionaries(st.sampled_from(["array", "object", "类"]), parts)
    ),
    max_leaves=8,
)


@pytest.fixture
def saved(tmp_path):
    files.save(Alias({"words": csr_array(np.eye(3, dtype=np.float32))}), tmp_path / "saved.safetensors")
    return tmp_path / "saved.safetensors"


def rewrite(path, change):
    """Alter a file as its author could, checksum and all."""
    arrays = load_file(path)
    change(arrays)
    save_file(arrays, path, {"textgraph": str(files.FORMAT_VERSION), "checksum": files.checksum(arrays)})


@settings(max_examples=50, deadline=None, derandomize=True)
@given(plain)
def test_values_come_back(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "value.safetensors"
    files.save(Alias({"value": value, "strided": np.arange(6).reshape(2, 3).T}), path)
    held = files.load(path, Alias).origin
    assert held["value"] == value and held["strided"].tolist() == [[0, 3], [1, 4], [2, 5]]


@pytest.mark.parametrize("seed", range(3))
def test_rows_that_mostly_repeat_one_value_come_back_exactly_from_little_room(tmp_path, seed):
    random = np.random.default_rng(seed)
    peaks = random.integers(5, size=(300, 500)) * (random.random((300, 500)) < 0.05)
    matrix = (random.integers(-3, 2, (300, 1)) + peaks).astype(np.float32)  # some peaks are 0
    matrix[7], matrix[8, 9], matrix[9, :2] = random.normal(size=500), np.nan, (np.inf, -np.inf)
    files.save(Alias(matrix), path := tmp_path / "floored.safetensors")
    np.testing.assert_array_equal(files.load(path, Alias).origin, matrix, strict=True)
    assert path.stat().st_size < matrix.nbytes / 8


def test_every_cut_and_every_changed_byte_is_refused_or_harmless(saved):
    whole = saved.read_bytes()
    for at in range(0, len(whole), 3):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :]:
            saved.write_bytes(damaged)
            try:
                assert (files.load(saved, Alias).origin["words"].toarray() == np.eye(3)).all()
            except TextGraphError as error:
                assert str(saved) in str(error)


def test_a_newer_format_is_refused_by_name(saved):
    with safe_open(saved, "numpy") as file:
        header = file.metadata()
    save_file(load_file(saved), saved, header | {"textgraph": str(files.FORMAT_VERSION + 1)})
    with pytest.raises(TextGraphError, match=r"saved\.safetensors was saved by a newer textgraph"):
        files.load(saved, Alias)


def test_a_strangers_file_runs_no_code(saved, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    tree = json.dumps({"object": ["os.mkdir", {"path": str(tmp_path / "sprung")}]}).encode()
    rewrite(saved, lambda arrays: arrays.update(tree=np.frombuffer(tree, np.uint8)))
    (tmp_path / "pickled").write_bytes(pickle.dumps(Trap()))
    for path in saved, tmp_path / "pickled":
        with pytest.raises(TextGraphError, match="damaged"):
            files.load(path, Alias)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("change", [{"1": np.int32([0, 1, 10**6])}, {"2": np.int32([0, 500, 0, 0])}])
def test_indices_out_of_bounds_are_refused(saved, change):
    rewrite(saved, lambda arrays: arrays.update(change))
    with pytest.raises(TextGraphError, match="damaged"):
        files.load(saved, Alias)


@pytest.mark.parametrize("kind", schema.SCHEMA)
def test_the_schema_has_all_that_each_class_is_made_of(kind):
    unsaved = {"build": {"stamp"}, "columns": {"encoding", "date", "votes", "header_rows"}}.get(kind, set())
    made_of = set(inspect.signature(schema.class_of(kind)).parameters)
    assert set(schema.attributes_of(kind).values()) == made_of - unsaved
    assert schema.kind_of(schema.class_of(kind)) == kind
