"""Why a text got its label: the words, the corpus texts and the graphs behind it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from textgraph.analysis.known import corpus_predictions, opening
from textgraph.analysis.occlusion import Occlusion, distinct_words
from textgraph.core.nodes import Nodes
from textgraph.corpus import limits
from textgraph.models.base import TEXT, Attribution
from textgraph.pipeline.model import Model
from textgraph.pipeline.new_links import links_by_id
from textgraph.pipeline.stages import digests

_RUNNERS_UP = 3
_MOST_NEIGHBOURS_TRIED = 100
_LEAST_EFFECT = 1e-4  # below this is rounding


@dataclass
class RunnerUp:
    label: str
    probability: float


@dataclass
class Word:
    word: str
    effect: float  # the log odds that the label loses without it


@dataclass
class Neighbour:
    id: str
    label: str  # "" if the corpus gave it none
    predicted: str
    graphs: list[str]  # and the values of link columns that it shares
    effect: float  # the log odds that it lends the label
    text: str | None  # its start; None where the build no longer has it


@dataclass
class Channel:
    name: str  # a graph, or TEXT
    share: float


@dataclass
class Explanation:
    predicted: str
    confidence: float
    review: str
    runners_up: list[RunnerUp] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    words_against: list[Word] = field(default_factory=list)
    words_untried: int = 0  # distinct words that a long text left no room to try
    neighbours: list[Neighbour] = field(default_factory=list)
    channels: list[Channel] = field(default_factory=list)


@dataclass
class Explainer:
    model: Model
    texts: Mapping[int, tuple[str, str]] = field(default_factory=dict)  # see `corpus_texts`
    device: str = "auto"

    def __call__(self, text: str, links: Sequence[str] = (), top: int = 5, values: Sequence[str] = ()) -> Explanation:
        """Name up to `top` words and neighbours. `links` are corpus ids, `values` its link columns'."""
        limits.check_size("The text", len(text), limits.MAX_TEXT_CHARS, "characters")
        model, edges = self.model, self.model.with_values(links_by_id(self.model, [links]), [values])
        predictions = model.predict([text], edges, self.device)
        verdict = predictions.labels[0], float(predictions.confidence[0]), predictions.review[0]
        if not predictions.labels[0]:
            return Explanation(*verdict)
        chances, [others] = predictions.probabilities[0].tolist(), predictions.runners_up(_RUNNERS_UP)
        occlusion, tokens = Occlusion(model, predictions.chosen[0], edges, self.device), model.stages.tokenizer([text])
        losses = occlusion.word_losses(tokens)
        against = _strongest({word: -loss for word, loss in losses.items()}, top)
        node = model.featurise([text], edges, self.device).nodes
        graphs = [name for name in model.record.recipe["graphs"] if name in node.edges]
        slope = occlusion.slope(model.scorer.logits(node, self.device))
        found = model.scorer.attribute(node, slope) or _found_by_occlusion(occlusion, node, graphs)
        own = digests([text])[0]  # a corpus text is no reason for itself
        effects = {row: effect for row, effect in found.neighbours.items() if model.record.digests[row] != own}
        return Explanation(
            *verdict,
            runners_up=[RunnerUp(model.space.names[other], chances[other]) for other in others],
            words=[Word(word, losses[word]) for word in _strongest(losses, top)],
            words_against=[Word(word, losses[word]) for word in against],
            words_untried=len(distinct_words(tokens)) - len(losses),
            neighbours=[self._neighbour(row, effects[row], node, graphs, values) for row in _strongest(effects, top)],
            channels=_shares(found.channels),
        )

    def _neighbour(self, row: int, effect: float, node: Nodes, graphs: list[str], values: Sequence[str]) -> Neighbour:
        record, [predicted] = self.model.record, corpus_predictions(self.model, [row])
        joining = [name for name in graphs if row in node.edges[name].indices]
        joining += self.model.shared_values.shared(values, row) if self.model.shared_values else []
        (row_id, text), [label] = self.texts.get(row, (record.ids[row], None)), record.labels.take([row]).cells()
        return Neighbour(row_id, label, predicted, joining, effect, text and opening(text))


def _found_by_occlusion(occlusion: Occlusion, node: Nodes, graphs: list[str]) -> Attribution:
    """What the label loses without each neighbour and each graph. The text has what is left with no graph."""
    strengths = Counter[int]()
    for name in graphs:
        strengths.update(dict(zip(node.edges[name].indices.tolist(), node.edges[name].data.tolist(), strict=True)))
    rows = [row for row, _ in strengths.most_common(_MOST_NEIGHBOURS_TRIED)]
    effects = dict(zip(rows, occlusion.edge_losses(node, [((), [row]) for row in rows]), strict=True))
    of_all, *of_each = occlusion.edge_losses(node, [(graphs, ()), *(([name], ()) for name in graphs)])
    alone = float(occlusion.log_odds(node)[0]) - of_all - occlusion.chance
    return Attribution(effects, {TEXT: alone} | dict(zip(graphs, of_each, strict=True)))


def _strongest(effects: dict, count: int) -> list:
    return [key for key, effect in Counter(effects).most_common(count) if effect > _LEAST_EFFECT]


def _shares(weights: dict[str, float]) -> list[Channel]:
    total = sum(max(weight, 0) for weight in weights.values())
    if not total:
        return [Channel(name, float(name == TEXT)) for name in weights]
    return [Channel(name, max(weight, 0) / total) for name, weight in Counter(weights).most_common()]


def describe_explanation(found: Explanation) -> Iterator[str]:
    if not found.predicted:
        yield f"No label ({found.review})."
        return
    review = f"; review: {found.review}" if found.review else ""
    yield f"Label: {found.predicted} (confidence {found.confidence:.3f}{review})"
    if found.runners_up:
        yield "Runners-up: " + ", ".join(f"{other.label} {other.probability:.3f}" for other in found.runners_up)
    yield "Shares: " + ", ".join(f"{channel.name} {channel.share:.0%}" for channel in found.channels)
    for title, words in ("Words for it", found.words), ("Words against it", found.words_against):
        if words:
            yield f"{title}: " + ", ".join(f"{word.word} {word.effect:+.2f}" for word in words)
    if found.words_untried:
        yield f"The text is long, so {found.words_untried:,} less likely words were not tried."
    if found.neighbours:
        yield "Corpus texts that it leaned on:"
    for row in found.neighbours:
        label = row.label or f"unlabelled, predicted {row.predicted}"
        yield f"  {row.effect:+.2f}  {row.id}  [{label}]  ({', '.join(row.graphs)})  {row.text or ''}".rstrip()
    yield "Signed numbers are changes in the label's log odds."
