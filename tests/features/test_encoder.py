"""Real sentence-transformers models, small enough to make here."""

import json
import os
import shutil
import socket
import string
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sentence_transformers as library
import torch
from sklearn.preprocessing import normalize

from tests.toy_corpora import corpus_of, topical
from textgraph import Project, TextGraphError
from textgraph.analysis.explain import Explainer
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.features.encoder import Encoder
from textgraph.features.encoder_choice import encoder_for
from textgraph.models.review import NO_EVIDENCE, UNLIKE_CORPUS
from textgraph.pipeline.build import BuildOptions, build
from textgraph.pipeline.model import Model
from textgraph.pipeline.train import train
from textgraph.storage import files

TEXTS = topical([0, 1] * 20)


@pytest.fixture(autouse=True)
def in_float32(monkeypatch):
    """The library, which these tests compare with, never uses bfloat16."""
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)


def save_bert(path, seed=0, width=16):
    from transformers import BertConfig, BertModel, BertTokenizerFast

    path.mkdir(parents=True, exist_ok=True)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    (path / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast.from_pretrained(path).save_pretrained(path)
    shape = {"hidden_size": width, "num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 64}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        BertModel(BertConfig(vocab_size=len(pieces), intermediate_size=16, **shape)).save_pretrained(path)
    return str(path)


def library_embeddings(folder, texts):
    return library.SentenceTransformer(str(folder), device="cpu").encode(texts, normalize_embeddings=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = save_bert(tmp_path_factory.mktemp("encoder"))
    library.SentenceTransformer(path, device="cpu").save(path + "-saved", create_model_card=False)
    return path + "-saved"


@pytest.fixture
def copy(folder, tmp_path):
    return Path(shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copyfile))


def test_a_short_text_gets_the_librarys_own_embedding(folder):
    texts = ["one text", "another"]
    np.testing.assert_allclose(Encoder.find(folder).embed(texts), library_embeddings(folder, texts), atol=1e-5)
    assert Encoder.find(folder).embed([]).shape == (0, 16)


def test_the_tail_of_a_long_text_counts(folder):
    first, second = Encoder.find(folder).embed(["head " * 5_000 + tail * 8 for tail in ("xxxx ", "qqqq ")])
    assert np.abs(first - second).max() > 1e-4


@pytest.mark.parametrize("prefix", ["", "a long prefix "])
def test_chunks_leave_room_for_the_prefix(folder, prefix):
    """Twelve words of five tokens fit the 64 positions, but not behind eleven more tokens."""
    words = [letter * 5 for letter in "abcdefghijkl"]
    pieces = [" ".join(part) for part in np.array_split(words, 2 if prefix else 1)]
    expected = normalize(library_embeddings(folder, [prefix + piece for piece in pieces]).sum(0, keepdims=True))
    found = replace(Encoder.find(folder), prefix=prefix).embed([" ".join(words)])
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the one path that versions 5 and 6 share
def test_a_static_model_averages_every_token_of_a_long_text(folder, tmp_path):
    from sentence_transformers.models import StaticEmbedding
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.enable_truncation(512)
    table = np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 8)).astype(np.float32)
    static = StaticEmbedding(tokenizer, table)
    library.SentenceTransformer(modules=[static], device="cpu").save(str(tmp_path), create_model_card=False)
    expected = 600 * table[tokenizer.token_to_id("a")] + 400 * table[tokenizer.token_to_id("b")]
    found = Encoder.find(str(tmp_path)).embed(["a " * 600 + "b " * 400])
    np.testing.assert_allclose(found, normalize([expected]), atol=1e-4)


@pytest.mark.parametrize(
    "name, settings, card, prefix",
    [
        ("multilingual-e5-base", {}, "", "query: "),
        ("renamed", {}, '# Each input text should start with "query: " or "passage: ".', "query: "),
        ("multilingual-e5-large-instruct", {}, "", ""),
        ("e5-small/other", {}, "It beats e5-small.", ""),
        ("tasks", {"prompts": {"query": "find: ", "Classification": "sort: "}}, "", "sort: "),
        ("default", {"prompts": {"any": "text: "}, "default_prompt_name": "any"}, "", "text: "),
        ("both-sides", {"prompts": {"query": "q: ", "document": "d: "}}, "", "q: "),
        ("search", {"prompts": {"query": "Find passages for: ", "document": ""}}, "", ""),
    ],
)
def test_a_model_gets_the_prefix_that_it_asks_for(folder, tmp_path, name, settings, card, prefix):
    path = shutil.copytree(folder, tmp_path / name)
    (path / "config_sentence_transformers.json").write_text(json.dumps(settings))
    (path / "README.md").write_text(card)
    expected = library_embeddings(folder, [prefix + "one text"])
    np.testing.assert_allclose(Encoder.find(str(path)).embed(["one text"]), expected, atol=1e-5)


def test_it_is_asked_only_about_unsure_rows_and_no_row_depends_on_another(folder, tmp_path, monkeypatch):
    classes = np.arange(400) % 2
    noisy = classes ^ (np.random.default_rng(0).random(400) < 0.15)  # or the model would be sure of every row
    built = build(corpus_of(topical(classes, own=1), list(map(str, noisy))), BuildOptions(encoder=folder), Run())
    files.save(train(built, load_recipe("fast", ["model.encoder_share=0.3"]), Run()), tmp_path / "model")
    model, new, asked, embed = files.load(tmp_path / "model", Model), topical(classes, 1, own=1), [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, texts, *more: asked.extend(texts) or embed(self, texts, *more))
    together = model.predict(new).probabilities
    assert 0.15 < len(asked) / len(new) < 0.45
    for text in asked[:5]:
        np.testing.assert_allclose(model.predict([text]).probabilities[0], together[new.index(text)], atol=1e-4)
    assert "encoder" in [channel.name for channel in Explainer(model)(asked[0]).channels]


def test_a_recipe_may_still_have_its_graph(folder):
    built = build(corpus_of(TEXTS, ["a", "b"] * 20), BuildOptions(encoder=folder), Run())
    model = train(built, load_recipe("fast", ['graphs=["encoder"]']), Run())
    assert "encoder" in model.scorer.fusion.attention and model.predict(topical([0, 1], 1, own=8)).labels == ["a", "b"]


def test_in_bfloat16_a_text_gets_the_same_embedding_in_any_company(folder, monkeypatch):
    exact = Encoder.find(folder).embed(TEXTS)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    together = Encoder.find(folder).embed(TEXTS)
    np.testing.assert_allclose(
        np.vstack([Encoder.find(folder).embed([text]) for text in TEXTS[:8]]), together[:8], atol=1e-6
    )
    np.testing.assert_allclose(together, exact, atol=0.02)


def test_a_plain_chinese_bert_is_asked_for_the_topic(tmp_path):
    from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

    save_bert(tmp_path)
    bert = BertForMaskedLM(BertConfig.from_pretrained(tmp_path, vocab_size=21_128)).eval()
    bert.save_pretrained(tmp_path)
    states = bert.bert(**AutoTokenizer.from_pretrained(tmp_path)("ab。这是关于[MASK][MASK]的。", return_tensors="pt"))[
        0
    ]
    expected = normalize(states[:, -5:-3].sum(1).detach().numpy())
    np.testing.assert_allclose(Encoder.find(str(tmp_path)).embed(["ab"]), expected, atol=0.02)


@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA"))],
)
def test_fine_tuning_is_saved_with_the_model_and_leaves_the_shared_encoder_alone(folder, tmp_path, device):
    built = build(corpus_of(TEXTS * 5, ["a", "b"] * 100), BuildOptions(encoder=folder), Run(device=device))
    encoder, recipe = (
        built.analysis.stages.encoder,
        load_recipe("fast", ["model.fine_tune=true", "model.encoder_share=1"]),
    )
    before = encoder.embed(TEXTS, device)
    files.save(trained := train(built, recipe, Run(device=device)), tmp_path / "model")
    model = files.load(tmp_path / "model", Model)
    assert np.abs(encoder.embed(TEXTS, device, model.scorer.consultants["encoder"].tuned_weights) - before).max() > 1e-4
    np.testing.assert_array_equal(encoder.embed(TEXTS, device), before)
    said = model.predict(TEXTS, device="cpu")
    np.testing.assert_allclose(said.probabilities, trained.predict(TEXTS, device=device).probabilities, atol=1e-2)
    assert said.labels == ["a", "b"] * 20
    with pytest.raises(TextGraphError, match="no encoder to fine-tune"):
        train(build(corpus_of(TEXTS, ["a", "b"] * 20), BuildOptions(), Run()), recipe, Run())


def test_a_stopped_build_resumes(folder, tmp_path, monkeypatch):
    def stop_half_way(step, done):
        if step == "Embedding" and done > 0.4:
            raise KeyboardInterrupt

    table = pd.DataFrame({"text": [f"{text} {row}" for row, text in enumerate(topical(np.arange(1_200) % 2))]})
    with pytest.raises(KeyboardInterrupt):
        Project(tmp_path, progress=stop_half_way).build(table, encoder=folder)
    [checkpoint] = tmp_path.glob("textgraph-embeddings-*")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])  # as if it had been killed while writing
    expected, asked, embed = Encoder.find(folder).embed(list(table.text)), [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, texts, **more: asked.extend(texts) or embed(self, texts, **more))
    (project := Project(tmp_path)).build(table, encoder=folder)
    assert 0 < len(asked) < 1_000 and not checkpoint.exists()
    np.testing.assert_allclose(project.built.analysis.embeddings, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["电梯坏了", "N95口罩", "", "123"], "bert-base-chinese"),
        (["The lift is broken", "It’s dark"], "all-mpnet"),
        (["The lift is broken", "电梯坏了"], "multilingual"),
        (["L'ascenseur est en panne près de l'école"], "multilingual"),
    ],
)
def test_auto_goes_by_the_texts_language(texts, expected):
    assert expected in encoder_for(texts)


def test_with_it_any_word_is_evidence_but_is_still_reviewed(folder):
    built = build(corpus_of(TEXTS, ["a", "b"] * 20), BuildOptions(encoder=folder), Run())
    model = train(built, load_recipe("fast"), Run())
    said = model.predict(["who are you", "?!", ""])
    assert list(map(bool, said.labels)) == [True, False, False] and said.review == [
        UNLIKE_CORPUS,
        NO_EVIDENCE,
        NO_EVIDENCE,
    ]
    assert Explainer(model)("who are you").predicted == said.labels[0]


def test_a_later_build_reuses_embeddings_of_the_same_weights_and_no_others(folder, copy):
    earlier = build(corpus_of(TEXTS), BuildOptions(encoder=folder), Run())
    earlier.analysis.embeddings[3] = 0.25  # a mark that embedding the text again would wipe out
    later = build(corpus_of(["a new text", *TEXTS]), BuildOptions(encoder=str(copy)), Run(), earlier)
    assert (later.analysis.embeddings[4] == 0.25).all() and later.analysis.embeddings[0].std() > 0

    shutil.copyfile(Path(save_bert(copy.parent / "other", seed=1), "model.safetensors"), copy / "model.safetensors")
    latest = build(corpus_of(["a new text", *TEXTS]), BuildOptions(encoder=str(copy)), Run(), later)
    np.testing.assert_allclose(latest.analysis.embeddings[4:5], library_embeddings(copy, TEXTS[3:4]), atol=0.02)


def test_a_copy_with_other_times_line_ends_and_neighbours_is_the_same_encoder(folder, copy):
    for path in copy.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for name in ("notes.txt", "results.json", "pytorch_model.bin"):
        (copy / name).write_text("not read")
    encoder = Encoder.find(folder)
    np.testing.assert_allclose(replace(encoder, name=str(copy)).embed(["text"]), encoder.embed(["text"]))


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "1_Pooling/config.json"])
def test_one_changed_bit_is_refused_though_size_and_time_are_kept(copy, file):
    encoder, path = Encoder.find(str(copy)), copy / file
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(TextGraphError, match="copy is not the encoder that this corpus was built with"):
        encoder.embed(["text"])


def test_a_loaded_encoder_outlives_a_swap_of_its_folder(copy):
    encoder = Encoder.find(str(copy))
    before = encoder.embed(["text"])
    other = Path(save_bert(copy.parent / "other", seed=1), "model.safetensors")
    with (copy / "model.safetensors").open("r+b") as file:
        file.write(other.read_bytes())
    np.testing.assert_array_equal(encoder.embed(["text"]), before)


def test_a_record_of_format_1_cuts_by_characters_and_still_knows_its_width(folder, tmp_path):
    old = Encoder(folder, revision="", digest="", prefix="", whole_words=False)
    text = "abcdefghi " * 7 + "jklmnopqrs"
    expected = normalize(library_embeddings(folder, [text[:40], text[40:]]).sum(0, keepdims=True))
    np.testing.assert_allclose(old.embed([text]), expected, atol=1e-5)
    assert not Encoder.find(folder).embeds_like(old)
    swapped = replace(old.fitted(old.embed(TEXTS)), name=save_bert(tmp_path, width=8))
    with pytest.raises(TextGraphError, match="is not the encoder"):
        swapped.features(swapped.embed(["text"]))


@pytest.fixture
def hub_cache(folder, tmp_path, monkeypatch):
    """One commit of maker/model, laid out as the hub's client does."""
    repository = tmp_path / "cache/models--maker--model"
    shutil.copytree(folder, repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("a" * 40)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(repository.parent))
    return repository


def test_a_hub_model_stays_at_its_recorded_revision(folder, hub_cache):
    encoder = Encoder.find("maker/model")
    assert (encoder.name, encoder.revision) == ("maker/model", "a" * 40) and encoder.embeds_like(Encoder.find(folder))
    save_bert(shutil.copytree(folder, hub_cache / "snapshots" / ("b" * 40)), seed=1)
    (hub_cache / "refs/main").write_text("b" * 40)
    assert not Encoder.find("maker/model").embeds_like(encoder)
    np.testing.assert_allclose(encoder.embed(["text"]), library_embeddings(folder, ["text"]), atol=1e-5)


def test_a_cached_model_never_calls_the_hub(cli, samples, hub_cache, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        silent = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        corpus = shutil.copytree(samples / "papers", tmp_path / "papers")
        cli("build", corpus, "--encoder", "maker/model", cwd=tmp_path, env=os.environ | silent)
        assert "Graph encoder" in cli("build", corpus, cwd=tmp_path, env=os.environ | silent).stdout  # it is remembered
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()


@pytest.mark.parametrize("lost", ["model.safetensors", "modules.json", "1_Pooling"])
def test_half_a_download_is_not_used(cli, samples, hub_cache, tmp_path, lost):
    (hub_cache / "snapshots" / ("a" * 40) / lost).rename(tmp_path / "lost")
    away = {"cwd": tmp_path, "env": os.environ | {"HF_HUB_OFFLINE": "1"}}
    result = cli("build", samples / "papers", "--encoder", "maker/model", check=False, **away)
    assert result.returncode and "not wholly in the cache" in " ".join(result.stderr.split())


def test_a_plain_bert_in_half_precision_is_complete_and_runs_in_full(hub_cache):
    from transformers import BertForMaskedLM

    shutil.rmtree(snapshot := hub_cache / "snapshots" / ("a" * 40))
    BertForMaskedLM.from_pretrained(save_bert(snapshot)).half().save_pretrained(snapshot)
    expected = (
        library.SentenceTransformer(str(snapshot), device="cpu").float().encode(["text"], normalize_embeddings=True)
    )
    np.testing.assert_allclose(Encoder.find("maker/model").embed(["text"]), expected, atol=1e-5)


@pytest.mark.parametrize("name", ["missing", ""])
def test_a_wrong_folder_is_named(tmp_path, name):
    with pytest.raises(TextGraphError, match=tmp_path.name):
        Encoder.find(str(tmp_path / name))
