import numpy as np
import pytest
from scipy.sparse import csr_array
from torch.testing import assert_close

from tests.toy_graphs import NEURAL, adjacency, labels_for, linked, randomised, texts
from textgraph.core.devices import CPU
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.models.papers.trainer.batches import Batches
from textgraph.models.papers.trainer.fit import fit
from textgraph.models.papers.trainer.network_spec import Classifier, specify_network
from textgraph.models.papers.trainer.settings import Training


def sparse_corpus(name, settings):
    recipe, corpus, labels = load_recipe(name), texts(600), labels_for(600)
    corpus.edges = {graph: csr_array(adjacency(600, seed).numpy()) for seed, graph in enumerate(recipe.graphs)}
    spec = specify_network(recipe, settings, corpus, labels)
    model = randomised(Classifier(spec))
    return model, Batches(corpus, labels, spec, model.network, settings, CPU)


@pytest.mark.parametrize("name", NEURAL)
def test_the_surroundings_of_some_rows_give_their_exact_logits(name):
    model, batches = sparse_corpus(name, Training())
    rows, shown = np.array([40, 5]), np.arange(100, 400)
    [part] = batches.around(rows, np.random.default_rng(0))()
    whole = model(batches.showing(batches.whole(), shown))[rows]
    assert_close(model(batches.showing(part, shown))[:2], whole, atol=1e-3, rtol=1e-4)
    assert len(part.nodes) < 600 or model.network.hops is None


def test_a_sampled_batch_is_bounded_and_keeps_each_rows_total_weight():
    _, batches = sparse_corpus("gcn", Training(sample_above=100, batch_size=10, fan_out=2))
    for part in batches.around(np.arange(300), np.random.default_rng(0))():
        graph = part.batch.graphs["structure"]
        assert len(part.rows) == 10 and len(part.nodes) <= 10 * (1 + 2 + 4)
        assert_close(
            graph.edges.weights.new_zeros(len(part.nodes)).index_add(0, graph.edges.rows, graph.edges.weights)[:10],
            graph.degrees[:10, 0],
        )


@pytest.mark.parametrize("name", ["gat", "mdgat", "hdgcn"])
def test_sampled_training_learns(name):
    recipe = load_recipe(name, ("training.sample_above=20", "training.batch_size=15", "training.fan_out=2"))
    corpus, new_rows = linked(recipe)
    scorer = fit(recipe, corpus, labels_for(60, 30), Run(device="cpu", epochs=25)).scorer
    assert (scorer.logits(new_rows(np.arange(30)), "cpu").argmax(1) == np.arange(30) % 3).mean() > 0.9
