"""A pretrained encoder's files: where they are, and what they say of it without being loaded."""

import json
import os
import re
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.core.run import Note, unheard
from textgraph.features.encoder_choice import DOWNLOAD_MEGABYTES

_ADVICE = "Give a sentence-transformers model's hub name, or its folder."
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_HUB_SECONDS = 10
# The files that decide an embedding. Of the alternatives, the library reads the first that is there.
_WEIGHTS = ("*model*.safetensors", "*model*.bin")
_VOCABULARY = ("tokenizer.json", "*.model", "vocab.*")
_SETTINGS = (
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
)
# The e5 family needs "query: " before every text, and says so only in its model card.
_E5 = re.compile(r"\be5-(small|base|large)(?!-instruct)[^/\\]*\Z")
_E5_CARD = 'should start with "query: "'
_CHINESE_QUESTION = "。这是关于[MASK][MASK]的。"
_CHINESE_VOCABULARY = 21_128  # tokens, in bert-base-chinese and the models that were made from it


def locate(name: str, revision: str = "", note: Note = unheard) -> tuple[Path, str]:
    """Return an encoder's folder, and its commit if it is a hub's. The hub is asked only for what the cache lacks."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not any((folder / file).is_file() for file in ("modules.json", "config.json")):
            raise TextGraphError(f"{name} holds no encoder: it has neither modules.json nor config.json. {_ADVICE}")
        return folder.resolve(), ""
    if not _HUB_NAME.fullmatch(name) or ("/" in name and folder.parent.is_dir() and not revision):
        raise TextGraphError(f"There is no encoder folder at {name}. {_ADVICE}")
    snapshot = _cached(name, revision)
    if not (snapshot and _complete(snapshot)):
        _download(name, revision, note)
    if not (snapshot := _cached(name, revision)):
        raise TextGraphError(f"The encoder {name} is not in the hub's cache, even after a download. {_ADVICE}")
    return snapshot, snapshot.name


def read_model(name: str, **options: Any) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.set_verbosity_error()  # or it lists the pretraining head's weights as unexpected
    logging.disable_progress_bar()
    try:
        return SentenceTransformer(name, trust_remote_code=False, **options)
    except Exception as error:  # the hub, transformers and torch share no narrower base
        reason = str(error).strip().partition("\n")[0]
        raise TextGraphError(f"Could not load the encoder {name} ({reason}). {_ADVICE}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def digest_of(folder: Path) -> str:
    """A hash of the weights, vocabulary and settings. Their place and times, and any other files, don't count."""
    total = sha256()
    routes = sorted(folder.glob("*_[0-9]_*/"))  # a router's modules, such as document_0_Transformer
    for module in dict.fromkeys([folder, *_modules(folder), *routes]):
        for path in _first_of(_WEIGHTS, module):
            with path.open("rb") as file:
                total.update(file_digest(file, "sha256").digest())
        for path in filter(Path.is_file, [*_first_of(_VOCABULARY, module), *(module / name for name in _SETTINGS)]):
            total.update(path.read_bytes().replace(b"\r\n", b"\n"))  # git on Windows changes line ends
    return total.hexdigest()


def config_of(folder: Path) -> dict[str, Any]:
    """The transformer's settings. A static model has none."""
    return _json(folder / "config.json") or {}


def question_of(folder: Path) -> str:
    """A plain BERT has learnt only to fill in masks, so it is asked for the topic (PromptBERT, Jiang et al. 2022)."""
    config = config_of(folder)
    is_masked_model = "BertForMaskedLM" in (config.get("architectures") or ()) and not _modules(folder)
    return _CHINESE_QUESTION if is_masked_model and config.get("vocab_size") == _CHINESE_VOCABULARY else ""


def prefix_of(name: str, folder: Path) -> str:
    """What the model was trained to see before a text that is to be classified."""
    settings = _json(folder / "config_sentence_transformers.json") or {}
    prompts = {task.lower(): prompt for task, prompt in (settings.get("prompts") or {}).items()}
    card = folder / "README.md"
    is_e5 = _E5.search(name) or (card.is_file() and _E5_CARD.encode() in card.read_bytes())
    # A prompt for queries alone is an instruction to search, and documents go bare.
    marks_every_text = prompts.get("document") or prompts.get("passage")
    return (
        prompts.get("classification")
        or prompts.get((settings.get("default_prompt_name") or "").lower())
        or (marks_every_text and prompts.get("query"))
        or ("query: " if is_e5 else "")
    )


def _download(name: str, revision: str, note: Note) -> None:
    import huggingface_hub as hub

    try:  # the library would try each file many times, for minutes
        hub.model_info(name, timeout=_HUB_SECONDS)
    except hub.errors.HfHubHTTPError:
        pass  # an answer, at least; the library knows more names, and says what is wrong
    except Exception as error:  # of whichever HTTP client this version of the hub's uses
        raise TextGraphError(
            f"The encoder {name} is not wholly in the cache, and the hub does not answer ({error}). "
            "Set HF_ENDPOINT to a mirror, or download the model elsewhere and give its folder."
        ) from error
    if size := DOWNLOAD_MEGABYTES.get(name):
        note(f"Downloading {name} ({size} MB) from {hub.constants.ENDPOINT}. No text is sent.")
    else:
        note(f"Downloading {name} from {hub.constants.ENDPOINT}. No text is sent.")
    read_model(name, device="cpu", revision=revision or None)  # which fetches only the files that it reads


def _cached(name: str, revision: str) -> Path | None:
    import huggingface_hub as hub

    home = os.getenv("SENTENCE_TRANSFORMERS_HOME")
    for repository in [name] if "/" in name else [f"sentence-transformers/{name}", name]:
        for file in ("modules.json", "config.json"):
            if isinstance(path := hub.try_to_load_from_cache(repository, file, home, revision or None), str):
                return Path(path).parent
    return None


def _complete(snapshot: Path) -> bool:
    """False after an interrupted download, or one by a library that has no use for modules.json."""
    modules = _modules(snapshot) or [snapshot] * _is_plain(snapshot)
    return bool(modules and _first_of(_WEIGHTS, modules[0]) and _first_of(_VOCABULARY, modules[0])) and all(
        module.is_dir() or module.name.endswith("Normalize") for module in modules
    )


def _is_plain(snapshot: Path) -> bool:
    """Whether the hub has no modules.json for it either. A sentence-transformers model has no pretraining head."""
    heads = " ".join(config_of(snapshot).get("architectures") or ())
    card = snapshot / "README.md"
    return (
        (snapshot.parent.parent / ".no_exist" / snapshot.name / "modules.json").exists()
        or bool(re.search("MaskedLM|PreTraining", heads))
        or (card.is_file() and b"sentence-transformers" not in card.read_bytes())
    )


def _modules(folder: Path) -> list[Path]:
    return [folder / module["path"] for module in _json(folder / "modules.json") or []]


def _first_of(patterns: tuple[str, ...], folder: Path) -> list[Path]:
    return next(filter(None, (sorted(folder.glob(pattern)) for pattern in patterns)), [])


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else None
    except ValueError as error:
        raise TextGraphError(f"The encoder's {path} is damaged ({error}). Copy or download it again.") from error
