"""Work folders saved by earlier releases open whole, and give the results that they gave then."""

import json
import shutil
from pathlib import Path

import pytest

from tests.stored.answers import answers, model_names
from textgraph import Project
from textgraph.models.review import UNLIKE_LABELLED
from textgraph.storage.workdir import Workdir

FOLDERS = sorted(path.parent for path in Path(__file__).parents[1].glob("stored/format-*/*/expected.json"))
each_folder = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}-{folder.name}")


def roughly(value):
    if isinstance(value, dict):
        return {key: roughly(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=2e-4) if isinstance(value, float) else value


def assert_old_answers(folder, expected, names):
    expected = json.loads(json.dumps(expected).replace("may be of a class that has no labels", UNLIKE_LABELLED))
    for name in names:
        now, then = answers(folder, name, expected["texts"], expected["links"]), expected["models"][name]
        for text, new, old in zip(expected["texts"][-2:], now["explained"], then["explained"], strict=True):
            others = [row for row in old["neighbours"] if row["text"] != text]
            if others != old["neighbours"]:  # a text once cited itself, and the next row now has that place
                old["neighbours"], new["neighbours"] = others, new["neighbours"][: len(others)]
        assert now == roughly(then), name


@each_folder
def test_every_saved_model_gives_its_old_answers(folder):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert model_names(folder) == sorted(expected["models"]) and Project(folder).model.name == "dgat"
    assert_old_answers(folder, expected, expected["models"])


@each_folder
def test_saved_again_in_todays_format_it_gives_them_still(folder, tmp_path):
    Project.load(folder).save(tmp_path)
    assert_old_answers(tmp_path, json.loads((folder / "expected.json").read_text("utf-8")), ["dgat"])


@each_folder
def test_the_saved_build_serves_every_command(folder, tmp_path):
    project = Project(shutil.copytree(folder, tmp_path / "work"))
    assert Workdir(folder).is_current(project.model)
    built = project.built
    project.export(tmp_path / "graph.gexf", graphs=["keyword-topic"])
    project.train()
    labelled = built.labels.labelled.nonzero()[0]
    predicted = project.predict([built.texts[row] for row in labelled]).chosen
    assert (predicted == built.labels.take(labelled).indicator()).mean() > 0.9
