from textgraph.models.papers.trainer.settings import Training
from textgraph.models.papers.trainer.stopping import Stopping


def follow(losses, **settings):
    stopping = Stopping(Training(**settings), len(losses))
    for epoch, loss in enumerate(losses, 1):
        stopping.improves(epoch, loss, 0.0)
        if stopping.exhausted(epoch, loss):
            break
    return stopping.best_epoch, epoch


def test_it_stops_when_the_generalisation_loss_passes_its_threshold():
    assert follow([2.0] * 40 + [1.0, 1.04, 1.06, 0.5], generalisation_loss=5) == (41, 43)


def test_it_stops_when_patience_runs_out():
    assert follow([2.0] * 30 + [1.0] + [1.5] * 20, patience=10) == (31, 41)


def test_a_barely_trained_network_is_never_kept():
    assert follow([0.1] + [1.0] * 60, patience=5, generalisation_loss=5)[0] == 30
