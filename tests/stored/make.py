"""Write the work folder for the current format version: `python tests/stored/make.py`.

Run it once for each new version. The folders of earlier versions stay as they are, since they must keep opening.
"""

import json
import sys
from pathlib import Path

import numpy as np

from textgraph import store
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.corpus import Columns, Corpus
from textgraph.pipeline.build import BuildOptions, build
from textgraph.pipeline.train import train
from textgraph.storage.workdir import Workdir

TEXTS = ["电梯坏了", "电梯故障", "翠湖电梯", "lift 故障", "垃圾满了", "垃圾清运", "翠湖垃圾", "bin 清运"]
LABELS = [("维修",)] * 3 + [()] + [("卫生",)] * 3 + [()]
NEW = ["翠湖电梯故障", "垃圾 bin", "zzqx"]
SMALL = {
    "linear": (),
    "gcn": ("model.width=4",),
    "gat": ("model.heads=2", "model.width=2"),
    "tcc-gat": ("model.heads=2", "model.width=2"),
    "enode-gat": ("model.width=4", "word2vec.dimensions=4"),
    "mdgat": ("model.width=4",),
    "hdgcn": ("model.width=4",),
    "d2gcn-hybrid": ("model.width=4",),
    "dgat-paper": ("model.heads=2", "model.width=2", "word2vec.dimensions=4", "training.lstm_width=2"),
    "dgat": (),
}

if __name__ == "__main__":
    folder = Workdir(Path(__file__).with_name(f"format-{store.FORMAT_VERSION}"))
    if folder.path.exists():
        sys.exit(f"{folder.path} is there already.")
    ids, links = list("abcdefgh"), np.array([[0, 3], [1, 2], [4, 7]])
    built = build(Corpus(ids, TEXTS, LABELS, links, [("翠湖", "n")], [], [], Columns(), []), BuildOptions(), Run())
    folder.save_build(built)
    expected = {}
    for name, changes in SMALL.items():
        model = train(built, load_recipe(name, changes), Run(device="cpu"))
        model.record.build = store.stamp(folder.build_file)
        folder.save_model(model)
        said = model.predict(NEW)
        expected[name] = {"labels": said.labels, "keywords": said.keywords, "chances": said.probabilities.tolist()}
    (folder.path / "expected.json").write_text(
        json.dumps({"texts": NEW, "models": expected}, ensure_ascii=False), "utf-8"
    )
