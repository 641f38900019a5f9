import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.testing import assert_close

from tests.toy_graphs import NEURAL, labels_for, linked
from textgraph.core.devices import CPU, seeded
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.models.papers.trainer.batches import Batches
from textgraph.models.papers.trainer.fit import fit
from textgraph.models.papers.trainer.network_spec import Classifier, specify_network
from textgraph.models.papers.trainer.scorer import NeuralScorer
from textgraph.models.papers.trainer.settings import Training
from textgraph.storage import files

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA"),
    pytest.mark.parametrize("name", NEURAL),
]


def test_cuda_gives_the_cpus_outputs_and_gradients(name):
    recipe, labels, results = load_recipe(name, ("model.dropout=0",)), labels_for(60), []
    corpus, _ = linked(recipe)
    spec = specify_network(recipe, Training(), corpus, labels)
    for device in CPU, torch.device("cuda"):
        with seeded(0, CPU):
            model = Classifier(spec).to(device)
        batches = Batches(corpus, labels, spec, model.network, Training(), device)
        logits = model(batches.showing(batches.whole(), np.arange(20)))
        results.append([logits, *torch.autograd.grad(logits.square().mean(), list(model.parameters()))])
    assert_close(*results, check_device=False, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("trained_on", ["cuda", "cpu"])
def test_a_model_trained_on_one_device_scores_on_both(name, trained_on, tmp_path):
    recipe, state = load_recipe(name), torch.cuda.get_rng_state()
    corpus, new_rows = linked(recipe)
    files.save(fit(recipe, corpus, labels_for(60), Run(device=trained_on, epochs=40)).scorer, tmp_path / "model")
    scorer, new = files.load(tmp_path / "model", NeuralScorer), new_rows(np.arange(30))
    assert_allclose(scorer.logits(new, "cpu"), scorer.logits(new, "cuda"), atol=1e-2)
    assert (scorer.logits(new, "cpu").argmax(1) == np.arange(30) % 3).mean() > 0.9
    assert torch.equal(state, torch.cuda.get_rng_state())


def test_sampled_batches_and_rows_with_no_words_or_edges(name):
    recipe = load_recipe(name, ("training.sample_above=20", "training.batch_size=15"))
    corpus, new_rows = linked(recipe)
    scorer, new = fit(recipe, corpus, labels_for(60), Run(device="cuda", epochs=2)).scorer, new_rows([0])
    new.edges, new.sequences.offsets[:] = {}, 0
    for matrix in new.features.values():
        matrix *= 0
        getattr(matrix, "eliminate_zeros", lambda: None)()
    assert_allclose(scorer.logits(new, "cpu"), scorer.logits(new, "cuda"), atol=1e-3)
