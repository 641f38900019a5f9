import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from tests.toy_graphs import NEURAL, labels_for, linked
from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Nodes
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.models.papers.mdgat import Mdgat
from textgraph.models.papers.trainer.batches import Batches
from textgraph.models.papers.trainer.fit import check, fit
from textgraph.models.papers.trainer.scorer import NeuralScorer
from textgraph.storage import files

SHORT = Run(device="cpu", epochs=3)
ROWS = np.arange(30)


@cache
def trained(name):
    recipe = load_recipe(name)
    corpus, new_rows = linked(recipe)
    return fit(recipe, corpus, labels_for(60, 30), Run(device="cpu", epochs=40)), corpus, new_rows


@pytest.mark.parametrize("name", NEURAL)
def test_every_recipe_learns_and_scores_new_rows_independently(name, tmp_path):
    check(load_recipe(name))
    fitted, _, new_rows = trained(name)
    files.save(fitted.scorer, tmp_path / "model")
    logits = files.load(tmp_path / "model", NeuralScorer).logits(new_rows(ROWS), "cpu")
    assert (logits.argmax(1) == ROWS % 3).mean() > 0.9
    assert fitted.held_out_logits.shape == (6, 3)
    for rows in [7], [29, 3, 4]:
        assert_allclose(fitted.scorer.logits(new_rows(rows), "cpu"), logits[rows], atol=1e-4)


@pytest.mark.parametrize("name", NEURAL)
def test_a_new_copy_of_an_unlabelled_row_scores_as_that_row(name):
    fitted, corpus, _ = trained(name)
    assert_allclose(fitted.scorer.logits(corpus, "cpu")[30:], fitted.corpus_logits[30:], atol=1e-4)


@pytest.mark.parametrize("name", NEURAL)
def test_changing_a_held_out_label_changes_no_prediction(name):
    recipe, labels = load_recipe(name), labels_for(60, 20, validation=np.arange(20, 30))
    corpus, _ = linked(recipe)
    changed = replace(labels, targets=np.vstack([labels.targets[:20], np.roll(labels.targets[20:], 1, 1)]))
    # So short a run can keep only its last epoch, so even the validation labels must change nothing.
    assert_array_equal(*(fit(recipe, corpus, each, SHORT).corpus_logits for each in (labels, changed)))


def test_no_node_sees_its_own_label_or_a_repeats_in_training(monkeypatch):
    recipe, labels, steps = load_recipe("mdgat"), labels_for(60, 30, validation=np.arange(30, 40)), []
    labels.groups = np.arange(60) // 3 * 3 + (np.arange(60) % 3 > 0)
    showing, forward, parts = Batches.showing, Mdgat.forward, []

    def watch(model, x, batch):
        logits, nodes = forward(model, x, batch), parts[-1].nodes
        if model.training:  # the rows in the loss are those whose logits get a gradient
            shown = nodes[(batch.labels >= 0).any(1)]
            logits.register_hook(lambda gradient: steps.append((nodes[gradient.any(1)], shown)))
        return logits

    monkeypatch.setattr(Batches, "showing", lambda self, part, shown: parts.append(part) or showing(self, part, shown))
    monkeypatch.setattr(Mdgat, "forward", watch)
    fit(recipe, linked(recipe)[0], labels, SHORT)
    assert len(steps) == 3
    for asked, shown in steps:
        assert len(asked) and len(shown) and shown.max() < 30
        assert not set(labels.groups[asked]) & set(labels.groups[shown])


@pytest.mark.parametrize("name", ["gat", "mdgat"])
def test_rows_may_have_several_labels(name):
    recipe, labels = load_recipe(name), labels_for(60)
    labels = replace(labels, targets=np.hstack([labels.targets, ~labels.targets[:, :1]]), multi=True)
    corpus, new_rows = linked(recipe)
    logits = fit(recipe, corpus, labels, Run(device="cpu", epochs=60)).scorer.logits(new_rows(ROWS), "cpu")
    assert ((logits > 0) == labels.targets[:30]).all(1).mean() > 0.9


@pytest.mark.parametrize("name", NEURAL)
def test_three_rows_with_no_edges_and_nothing_to_hold_out(name):
    recipe = load_recipe(name)
    corpus, new_rows = linked(recipe, 3)
    corpus.edges = {graph: csr_array((3, 3), dtype=np.float32) for graph in corpus.edges}
    fitted = fit(recipe, corpus, labels_for(3), SHORT)
    assert fitted.held_out_logits.shape == (0, 3)
    assert np.isfinite(fitted.scorer.logits(new_rows([0]), "cpu")).all()
    assert fitted.scorer.logits(Nodes({"words": csr_array((0, 30))})).shape == (0, 3)


def test_a_seed_fixes_the_result_and_leaves_torchs_generator_alone():
    recipe, state = load_recipe("dgat-paper"), torch.get_rng_state()
    corpus, _ = linked(recipe)
    first, again, other = (fit(recipe, corpus, labels_for(60), replace(SHORT, seed=seed)) for seed in (1, 1, 2))
    first.scorer.logits(corpus, "cpu")
    assert_array_equal(first.corpus_logits, again.corpus_logits)
    assert not np.allclose(first.corpus_logits, other.corpus_logits)
    assert torch.equal(state, torch.get_rng_state())


def test_fixed_epochs_switch_the_early_stop_off():
    recipe, labels = load_recipe("gcn", ("training.patience=1",)), labels_for(60, 30, validation=np.arange(30, 60))
    labels.targets[30:] = np.roll(labels.targets[30:], 1, 1)  # so validation only gets worse
    corpus, stopped, fixed = linked(recipe)[0], set(), set()
    fit(recipe, corpus, labels, Run(device="cpu", progress=lambda step, done: stopped.add(done)))
    fit(recipe, corpus, labels, Run(device="cpu", epochs=70, progress=lambda step, done: fixed.add(done)))
    assert len(stopped) < 50 and len(fixed) == 70


def test_a_wide_source_keeps_its_commonest_columns():
    recipe = load_recipe("gcn", ("training.max_features=10", 'features=["words", "word2vec", "encoder"]'))
    corpus, _ = linked(recipe)
    columns = fit(recipe, corpus, labels_for(60), SHORT).scorer.spec.columns
    uses = (corpus.features["words"] > 0).sum(0)
    assert {name: len(kept) for name, kept in columns.items()} == {"words": 10, "word2vec": 8}
    assert uses[columns["words"]].min() >= np.delete(uses, columns["words"]).max()


@pytest.mark.parametrize(
    "name, change, message",
    [
        ("gat", 'architecture="gta"', "no architecture 'gta'"),
        ("gat", "model.haeds=2", "unknown key 'haeds'"),
        ("gat", "model.dropout=1", "dropout"),
        ("gat", "training.epochs=0", "epochs"),
        ("d2gcn-hybrid", "model.layers=1", "layers"),
        ("d2gcn-hybrid", 'graphs=["knn"]', "structural graph and a semantic one"),
        ("tcc-gat", 'graphs=["knn"]', "behaviour and enhanced"),
    ],
)
def test_a_wrong_recipe_is_named(name, change, message):
    with pytest.raises(TextGraphError, match=message):
        check(load_recipe(name, (change,)))


def test_missing_cuda_is_a_clear_error(monkeypatch):
    fitted, corpus, _ = trained("gcn")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(TextGraphError, match="--device cpu"):
        fitted.scorer.logits(corpus, "cuda")


@pytest.mark.parametrize("damage", [lambda a: a[:1], lambda a: a[:, :1], np.ravel])
def test_damaged_states_or_weights_are_refused(damage):
    fitted, corpus, _ = trained("gat")
    scorer, weight = fitted.scorer, "network.output.project.weight"
    for change in (
        {"states": [damage(state) for state in scorer.states]},
        {"states": []},
        {"weights": scorer.weights | {weight: damage(scorer.weights[weight])}},
    ):
        with pytest.raises(TextGraphError, match="damaged"):
            replace(scorer, **change).logits(corpus, "cpu")


def test_training_imports_no_pyg():
    code = "import sys, textgraph.models.papers.trainer.fit; sys.exit('torch_geometric' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
