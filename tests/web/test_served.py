import numpy as np
import pandas as pd
from fastapi.testclient import TestClient

from tests.toy_corpora import topical
from textgraph import Project
from textgraph.web.served import Served
from textgraph.web.server import create_app

TEXTS = topical(np.arange(60) % 2)


def test_a_newly_trained_model_is_served_and_a_damaged_one_is_not(tmp_path):
    def train(labels, model):
        project = Project(tmp_path)
        project.build(pd.DataFrame({"text": TEXTS, "label": labels * 30}))
        project.train(model)

    def predicted(text=TEXTS[0]):
        return client.post("/classify", json={"texts": [text]}).json()["results"][0]["predicted"]

    train(["a", "b"], "fast")
    client, long = TestClient(create_app(Served(Project(tmp_path)), 10**6, 10, None)), f"{TEXTS[0]} " * 2_000
    before = client.get("/health").json()
    assert (before["model"], predicted(), predicted(long)) == ("fast", "a", "a")
    train(["c", "d"], "linear")
    assert (predicted(), predicted(long)) == ("c", "c")
    after = client.get("/health").json()
    assert (after["model"], after["classes"]) == ("linear", ["c", "d"]) and after["stamp"] != before["stamp"]
    Project(tmp_path).folder.model_file("linear").write_bytes(b"damaged")
    assert predicted() == "c" and client.get("/health").json() == after
