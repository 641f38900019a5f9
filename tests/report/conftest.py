import csv
import random

import pytest
from threadpoolctl import threadpool_limits

from textgraph import Project
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.corpus import Columns, read_corpus
from textgraph.pipeline.build import BuildOptions, build
from textgraph.pipeline.train import train
from textgraph.report import gather_contents


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    """On matrices this small, threads only wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="package")
def qingdao(qingdao_workdir):
    built, model = Project(qingdao_workdir).built, Project(qingdao_workdir).model
    return built, model, gather_contents(built, model, Run())


@pytest.fixture(scope="package")
def papers(papers_workdir):
    return Project(papers_workdir).built, Project(papers_workdir).model


@pytest.fixture(scope="package")
def trained(tmp_path_factory):
    def on(rows, recipe="fast"):
        path = tmp_path_factory.mktemp("corpus") / "docs.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text", "label"), *rows])
        built = build(read_corpus(path, Columns()), BuildOptions(), Run())
        return built, train(built, load_recipe(recipe), Run())

    return on


@pytest.fixture(scope="package")
def about():
    """Write a text with some words of each numbered subject, and some of any."""

    def word(number):
        return "".join("bcdfgklmnp"[int(digit)] + "ao"[place % 2] for place, digit in enumerate(f"{number:04}"))

    def text(subjects, seed):
        chance = random.Random(seed)
        own = [10 * subject + chance.randrange(4) for subject in subjects for _ in range(2)]
        return " ".join(map(word, own + [10 * chance.randrange(5) + chance.randrange(6) for _ in range(3)]))

    return text


@pytest.fixture(scope="package")
def multi_label(trained, about):
    subjects = [sorted({row % 4, row // 4 % 4}) for row in range(96)]
    built, model = trained(
        [(row, about(own, row), "|".join(f"subject {s}" for s in own)) for row, own in enumerate(subjects)]
    )
    return built, model, gather_contents(built, model, Run())
