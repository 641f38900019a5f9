"""Work folders saved by earlier releases open whole, and give the results that they gave then."""

import json
from pathlib import Path

import numpy as np
import pytest

from textgraph import store
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.train import train
from textgraph.storage.workdir import Workdir


@pytest.fixture(params=range(1, store.FORMAT_VERSION + 1))
def folder(request):
    return Workdir(Path(__file__).with_name(f"format-{request.param}"))


def test_every_saved_model_gives_its_old_results(folder):
    expected = json.loads((folder.path / "expected.json").read_text("utf-8"))
    assert folder.model_names() == sorted(expected["models"]) and folder.load_model().name == "dgat"
    for name, old in expected["models"].items():
        model = folder.load_model(name)
        said = model.predict(expected["texts"], device="cpu")
        assert (said.labels, said.keywords) == (old["labels"], old["keywords"]) and folder.is_current(model)
        np.testing.assert_allclose(said.probabilities, old["chances"], atol=1e-4, err_msg=name)


def test_the_saved_build_still_trains(folder):
    model = train(folder.load_build(), load_recipe("dgat"), Run())
    assert model.predict(["电梯故障", "垃圾清运"]).labels == ["维修", "卫生"]
