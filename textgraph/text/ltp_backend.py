"""Chinese words, tags and entities from LTP's legacy (perceptron) models."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from textgraph.core.errors import TextGraphError, require
from textgraph.text.kinds import Kind, kind_of_tag
from textgraph.text.tokens import encode

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_WHAT_TO_GIVE = "Give LTP/legacy, or a folder that holds its files."


def segment(lines: str, model: str) -> tuple[list[str], np.ndarray]:
    """Cut lines of Chinese characters into words and line breaks, and give the kind of each."""
    ltp = load(model)
    result = ltp.pipeline(lines.split(), tasks=sorted(ltp.supported_tasks), raw_format=True)
    tags, tag_ids = encode(_with_line_ends(result.pos, ""))
    kinds = np.array([kind_of_tag(tag) for tag in tags], np.uint8)[tag_ids]
    if result.ner is not None:
        kinds[[entity != "O" for entity in _with_line_ends(result.ner, "O")]] = Kind.NAME
    return _with_line_ends(result.cws, "\n"), kinds


def _with_line_ends(lines: list[list[str]], end: str) -> list[str]:
    return [part for line in lines for part in (*line, end)]


@cache
def load(model: str) -> Any:
    """Load a folder or a hub name. `ltp.LTP` is avoided: it prints, and it crashes on a hub name."""
    is_folder = Path(model).is_dir()
    if not is_folder and (not _HUB_NAME.fullmatch(model) or Path(model).parent.is_dir()):
        raise TextGraphError(f"There is no LTP model folder at {model}. {_WHAT_TO_GIVE}")
    if is_folder:
        folder, files = Path(model), _task_files(Path(model), model)
    else:
        files = _task_files(_download(model, ["config.json"]), model)  # refuse a neural model before fetching it
        folder = _download(model, list(files.values()))
    legacy = require("ltp.legacy", "ltp")
    try:
        return legacy.LTP(**{task: str(folder / name) for task, name in files.items()})
    except (RuntimeError, TypeError) as error:
        reason = str(error).partition("\n")[0]  # a Rust backtrace may follow
        raise TextGraphError(f"The LTP model in {folder} is damaged ({reason}). {_WHAT_TO_GIVE}") from error


def _download(name: str, files: list[str]) -> Path:
    require("ltp_extension", "ltp")
    hub = require("huggingface_hub", "ltp")
    try:
        return Path(hub.snapshot_download(name, allow_patterns=files))
    except Exception as error:  # the hub's errors, and its HTTP client's, share no narrower base
        reason = str(error).strip().partition("\n")[0]
        raise TextGraphError(
            f"{name} is not a folder, and could not be downloaded as an LTP model ({reason}). "
            "Check the name, or download the model elsewhere and give its folder."
        ) from error


def _task_files(folder: Path, model: str) -> dict[str, str]:
    """Return the file of each task that the model offers."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        neural = config["nerual"]  # LTP's own spelling
        files = {} if neural else dict(config["tasks"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TextGraphError(f"{model} has no readable LTP config.json ({error}). {_WHAT_TO_GIVE}") from error
    if neural:
        raise TextGraphError(
            f"{model} is one of LTP's neural models, which fail under transformers 5 and drop text after 512 tokens. "
            + _WHAT_TO_GIVE
        )
    if missing := [task for task in ("cws", "pos") if not files.get(task)]:
        raise TextGraphError(f"{model} has no {' or '.join(missing)} model, and keywords need one. {_WHAT_TO_GIVE}")
    return files
