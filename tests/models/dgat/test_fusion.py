import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from textgraph.models.dgat.fusion import Evidence, certainty_of
from textgraph.models.dgat.fusion_training import FusionObjective


@pytest.mark.parametrize("multi", [False, True])
def test_the_fusion_and_its_gradient_match_a_dense_calculation_under_autograd(multi):
    random = np.random.default_rng(0)
    scores = {name: random.random((6, 3), np.float32) for name in ("text", "lexical")}
    graphs = {name: random.random((6, 9), np.float32) * (random.random((6, 9)) < 0.4) for name in ("knn", "links")}
    graphs["links"][:2] = 0
    beliefs = random.dirichlet(np.ones(3), 9).astype(np.float32)
    targets, weights = np.eye(3, dtype=np.float32)[random.integers(3, size=6)], random.random(6, np.float32)
    objective = FusionObjective(list(scores), list(graphs), 3, multi)
    position = torch.tensor(random.normal(size=len(objective.mean)) / 2, requires_grad=True)

    sharpness, gates, attention, bias = (
        torch.tensor(objective.mean) + torch.tensor(objective.spread) * position
    ).split([1, 16, 6, 3])
    own, states = torch.tensor(scores["text"]).double(), torch.tensor(beliefs).double()
    linked, logits = torch.tensor(graphs["links"].any(1)), bias
    for channel, (name, given) in enumerate((scores | graphs).items()):
        given, gate = torch.tensor(given).double(), gates.view(4, 4)[channel]
        message, support, present = given, 0, 1
        if name in graphs:
            weight, certainty, agreement = attention.view(2, 3)[channel - 2]
            powers = (weight * given + certainty * states.max(1).values + agreement * own @ states.T).exp() * (
                given > 0
            )
            message = powers / powers.sum(1, keepdim=True).clamp(1e-30) @ states
            support, present = given.sum(1).log1p() - 1, given.any(1)
        cues = gate[0] + gate[1] * (own.max(1).values - 0.5) + gate[2] * support + gate[3] * linked
        logits = logits + ((sharpness + cues).exp() * present)[:, None] * (message - 0.5)
    criterion = torch.nn.BCEWithLogitsLoss if multi else torch.nn.CrossEntropyLoss
    losses = criterion(reduction="none")(logits, torch.tensor(targets).double()).view(6, -1).sum(1)
    expected = losses @ torch.tensor(weights).double() + position @ position / 2
    expected.backward()

    evidence = Evidence(
        scores, {name: csr_array(graph) for name, graph in graphs.items()}, beliefs, certainty_of(beliefs)
    )
    point = position.detach().numpy()
    np.testing.assert_allclose(objective.fusion(point)(evidence).logits, logits.detach(), atol=1e-4)
    loss, gradient = objective.loss(point, evidence, targets, weights)
    assert loss == pytest.approx(expected.item(), rel=1e-5)
    np.testing.assert_allclose(gradient, position.grad, atol=1e-4)
