"""The work that needs labels, and whatever else a recipe needs from the stored tokens."""

import re
from dataclasses import asdict, dataclass, replace

import numpy as np

from textgraph.core.checks import FEWEST_CHECKS
from textgraph.core.errors import TextGraphError
from textgraph.core.identifiers import STAND_INS, may_be_personal, pseudonyms, redacted
from textgraph.core.labels import LEVEL, LabelSpace, lineage
from textgraph.core.linalg import floats
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe, settings
from textgraph.core.run import Run
from textgraph.corpus.row_keys import split_key, unique_names
from textgraph.features import word2vec
from textgraph.features.featuriser import SOURCES
from textgraph.features.projection import Projection
from textgraph.graphs import BUILDERS, GIVEN, Context, Linker, link_corpus, sources_read
from textgraph.models import check_recipe, fit_model, linear
from textgraph.models.base import Fitted
from textgraph.models.calibration import Calibration, calibrate
from textgraph.models.metrics import class_weights
from textgraph.models.novelty.detector import NOVELTY_SOURCES, Coverage, fit_coverage
from textgraph.models.review import PRECISION
from textgraph.models.seeds import with_seeds
from textgraph.models.tree import fit_tree, leaves_under, levels_of
from textgraph.pipeline.build import Build
from textgraph.pipeline.measuring import CorpusView, Measured, measure
from textgraph.pipeline.model import Model, Record
from textgraph.pipeline.stages import Featurised, Stages
from textgraph.pipeline.summary import describe_unlinked
from textgraph.text import normalise
from textgraph.text.spelling import spell

_HALF_PRECISION_ROWS = 300_000  # in a larger corpus, the dense features are much of the memory
_OTHER_LABELS_WORTH = 100  # in checked rows, when calibrating
_NAMES_A_TOPIC = re.compile(r"[^\W\d_]{2}").search  # unlike the codes 3, B and C14


@dataclass
class Prepared:
    """A build as one recipe sees it."""

    stages: Stages
    sources: list[str]
    nodes: Nodes
    linkers: dict[str, Linker]
    familiarity: np.ndarray
    notes: list[str]


def train(build: Build, recipe: Recipe, run: Run, precision: float = PRECISION) -> Model:
    """Find what the labels leave uncovered, fit the recipe's model, calibrate it, and set what goes to review."""
    if not 0.5 <= precision < 1:
        raise TextGraphError(f"The precision must be at least 0.5 and below 1, such as 0.95, not {precision}.")
    build.labels.check_trainable()
    prepared = prepare(build, recipe, run)
    labels = supervision(build, prepared, run.device)
    space = build.labels.space
    is_tree = space.depth > 1 and not labels.multi
    sources = _needed_by_every_text(recipe, prepared)
    taught, coverage = labels, fit_coverage(_with_only(prepared.nodes, sources), labels, run.seed)
    if space.listed:
        names = _listed_names(space, prepared, run.device)
        taught = with_seeds(prepared.nodes, labels, space, names.nodes, names.familiarity, run.seed)
    if not len(taught.known):
        raise TextGraphError(
            "No text resembles any class's name. Describe the classes in classes.csv, in the texts' language, "
            "or label some rows, and build again."
        )
    taught = replace(taught, uncovered=coverage.uncovered)
    if recipe.architecture == "dgat" and len(build.ids) > _HALF_PRECISION_ROWS:
        for source in linear.dense_sources(recipe, prepared.nodes):
            prepared.nodes.features[source] = prepared.nodes.features[source].astype(np.float16, copy=False)
    fitted = (
        fit_tree(recipe, prepared.nodes, taught, space, run)
        if is_tree
        else fit_model(recipe, prepared.nodes, taught, run)
    )

    rows, baseline = fitted.held_out, fitted.baseline_logits
    truth = leaves_under(space, labels.targets[rows]) if is_tree else labels.targets[rows]
    weights = _sample_weights(labels.targets[rows], truth, fitted.class_prior)
    calibration = calibrate(
        fitted.held_out_logits, truth, _led_by_checks(weights, np.isin(rows, labels.checked)), labels.multi
    )
    if is_tree:
        calibration.branches = levels_of(space)[0][1]
    measured = _measured(build, prepared, coverage, fitted, calibration, weights, precision)
    space = replace(space, descriptions={name: redacted(text) for name, text in space.descriptions.items()})
    record = Record(
        ids=unique_names(pseudonyms(build.ids), build.texts),
        digests=build.digests,
        labels=replace(build.labels, space=space),
        logits=fitted.corpus_logits,
        held_out=rows,
        held_out_logits=fitted.held_out_logits,
        baseline_logits=linear.baseline_logits(prepared.nodes, taught, rows, run.seed)
        if baseline is None
        else baseline,
        sample_weight=weights,
        notes=[*prepared.notes, *fitted.notes, *describe_unlinked(measured.unlinked_accuracy)],
        recipe=asdict(recipe),
        seed=run.seed,
        build_stamp=build.stamp,
        novelty=floats(coverage.novelty),
        familiarity=floats(prepared.familiarity),
        check=measured.check,
        check_rows=measured.check_rows,
        personal_rows=_personal_rows(build),
    )
    record.flatten_tails(calibration)
    named = {*recipe.graphs, *sources_read(recipe.graphs, recipe.graph)}
    return Model(
        name=recipe.name,
        space=space,
        stages=prepared.stages,
        sources=sources,
        linkers=prepared.linkers,
        uses_links="links" in prepared.nodes.edges and bool(named & set(GIVEN)),
        hubs=build.analysis.hubs,
        shared_values=build.analysis.shared_values,
        scorer=fitted.scorer,
        calibration=calibration,
        review=measured.review,
        levels=measured.levels,
        columns=build.columns.renamed(redacted),
        record=record,
        novelty=coverage.detector,
    )


def _listed_names(space: LabelSpace, prepared: Prepared, device: str) -> Featurised:
    """Each class's own name and description, as a query for the rows that resemble it."""
    texts, encoder = [_wording(space, [name]) for name in space.names], prepared.stages.encoder
    names = prepared.stages.featurise(texts, set(prepared.sources) - {"encoder"})
    if encoder:
        has_words = np.flatnonzero(list(map(bool, texts)))  # a code such as C14 says nothing
        names.nodes.features["encoder"] = queries = np.zeros(
            (len(texts), prepared.nodes.features["encoder"].shape[1]), np.float32
        )
        if len(has_words):
            queries[has_words] = encoder.queries(encoder.embed([texts[at] for at in has_words], device))
    return names


def _needed_by_every_text(recipe: Recipe, prepared: Prepared) -> list[str]:
    """The default architecture embeds only the new texts that it is unsure of, unless a graph needs them all."""
    is_on_demand = recipe.architecture == "dgat" and "encoder" not in sources_read(recipe.graphs, recipe.graph)
    return [source for source in prepared.sources if not (is_on_demand and source == "encoder")]


def _with_only(nodes: Nodes, sources: list[str]) -> Nodes:
    return Nodes({name: rows for name, rows in nodes.features.items() if name != "encoder" or name in sources})


def _personal_rows(build: Build) -> np.ndarray:
    tokens = build.analysis.tokens
    has_stand_in = np.diff(np.append(0, np.cumsum(tokens.where(STAND_INS.__contains__)))[tokens.offsets]) > 0
    # An id that we made is a digest of the text, and says no more than the text's own digest does.
    personal_ids = [may_be_personal(key.id if (key := split_key(name)) else name) for name in build.ids]
    return np.flatnonzero(has_stand_in | np.array(personal_ids, bool))


def _sample_weights(labels: np.ndarray, leaves: np.ndarray, class_prior: np.ndarray | None) -> np.ndarray:
    """Weights under which held-out rows have the corpus's class shares. A label that stops early weighs 1."""
    weights, whole = np.ones(len(labels)), (labels == leaves).all(1)
    if class_prior is not None:
        weights[whole] = class_weights(labels[whole], class_prior)
    return weights


def _led_by_checks(weights: np.ndarray, is_check: np.ndarray) -> np.ndarray:
    """Once there are enough checks, the other labels together count for no more than a fixed number of them."""
    if is_check.sum() < FEWEST_CHECKS:
        return weights
    return np.where(is_check, 1, weights * min(1, _OTHER_LABELS_WORTH / max(weights[~is_check].sum(), 1)))


def _measured(
    build: Build,
    prepared: Prepared,
    coverage: Coverage,
    fitted: Fitted,
    calibration: Calibration,
    weights: np.ndarray,
    precision: float,
) -> Measured:
    links, is_shift = prepared.nodes.edges.get("links"), bool(coverage.detector and coverage.detector.is_shift)
    linked = np.zeros(len(build.ids), bool) if links is None else np.diff(links.indptr) > 0
    taught = np.isin(np.arange(len(linked)), build.analysis.taught_by_links)
    has_encoder = prepared.stages.encoder is not None
    view = CorpusView(
        build.labels, build.checks, coverage.novelty, prepared.familiarity, linked, taught, is_shift, has_encoder
    )
    return measure(view, fitted, calibration, weights, precision)


def sources_of(recipe: Recipe) -> list[str]:
    """Every feature source that a recipe reads. Whatever is wrong with the recipe is refused here."""
    check_recipe(recipe)
    settings(word2vec.Settings, recipe.word2vec, "[word2vec]")
    read = sources_read(recipe.graphs, recipe.graph) - {*BUILDERS, *GIVEN} | set(recipe.features)
    for source in sorted(read - set(SOURCES)):
        raise TextGraphError(f"{recipe.name} reads {source!r}, but the feature sources are {', '.join(SOURCES)}.")
    if "encoder" in recipe.graphs:
        read.add("encoder")
    if "bilstm" in read or "external" in recipe.graphs:
        read.add("word2vec")
    return sorted(read | set(NOVELTY_SOURCES))


def prepare(build: Build, recipe: Recipe, run: Run, trained: Stages | None = None) -> Prepared:
    """A model of this build may lend its `trained` stages, so that its word vectors are not learnt again."""
    analysis, sources = build.analysis, sources_of(recipe)
    featuriser, vectors = analysis.stages.featuriser, None
    projections = {name: projection for name, projection in featuriser.projections.items() if name in sources}
    if trained and (learnt := trained.featuriser.projections.get("word2vec")):
        projections["word2vec"], vectors = learnt, learnt.vectors
    elif "word2vec" in sources:
        run.progress("Learning word vectors", 0)
        chosen = settings(word2vec.Settings, recipe.word2vec, "[word2vec]")
        vectors = word2vec.word_vectors(analysis.tokens, analysis.words, chosen, run.seed)
        projections["word2vec"] = Projection.fit("words", vectors, analysis.featurise([]).nodes.features["words"])
    encoder = analysis.stages.encoder if "encoder" in sources else None
    stages = replace(analysis.stages, featuriser=replace(featuriser, projections=projections), encoder=encoder)
    run.progress("Reading the corpus", 0)
    featurised, notes = analysis.featurise(sources, stages), list[str]()
    featurised.nodes.texts = stages.texts_for_encoder(build.texts)
    synonyms = [featuriser.vocabulary.columns(spell(list(map(normalise, group)))) for group in build.synonyms]
    context = Context(vectors, [group[group >= 0].tolist() for group in synonyms], notes.append)
    linkers = link_corpus(featurised.nodes, recipe.graphs, recipe.graph, context, analysis.linkers)
    return Prepared(stages, sources, featurised.nodes, linkers, featurised.familiarity, notes)


def supervision(build: Build, prepared: Prepared, device: str = "auto") -> Supervision:
    labels, groups = build.labels, build.analysis.groups
    # A machine's label on a repeat of a text that a person labelled could contradict them, or leak into their fold.
    is_known = labels.by_people | (labels.labelled & ~np.isin(groups, groups[labels.by_people]))
    names = [_wording(labels.space, lineage(name)) for name in labels.space.names]
    return Supervision(
        labels.indicator() & is_known[:, None],
        np.flatnonzero(is_known),
        bool(labels.several.any()),
        groups,
        class_names=prepared.stages.featurise(names, set(prepared.sources) - {"encoder"}, device).nodes,
        sources=labels.sources,
        checked=np.intersect1d(build.checks.reached_rows, np.flatnonzero(labels.by_people)),
    )


def _wording(space: LabelSpace, nodes: list[str]) -> str:
    """Their last levels and descriptions, as a text."""
    parts = (part for node in nodes for part in (node.rpartition(LEVEL)[2], space.descriptions.get(node, "")))
    return "\n".join(part.replace("_", " ") for part in parts if _NAMES_A_TOPIC(part))
