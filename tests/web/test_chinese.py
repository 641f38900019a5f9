"""The catalogue must keep up with the scripts, and with every message that a page can show."""

import ast
import re
from pathlib import Path

import textgraph
from textgraph.pages.rendering import catalogue

PACKAGE = Path(textgraph.__file__).parent
SHOWN = """corpus web remembering.py features/featuriser.py core/atomic.py core/labels.py models/review.py
pipeline/build.py pipeline/train.py pipeline/summary.py pipeline/caveats.py
analysis/labelling.py analysis/suggest.py"""
SHOWN_METHODS = {"build", "train", "classify"}
# Word lists, and code that only a terminal or a Python caller reaches.
UNSEEN_FILES = {
    "column_names.py",
    "word_lists.py",
    "terminal.py",
    "frame.py",
    "listening.py",
    "opening.py",
    "served.py",
}
UNSEEN_FUNCTIONS = {
    "_describe_sources",
    "describe_build",
    "_describe_repeats",
    "describe_training",
    "piped_csv",
    "sources_of",
    "as_page",
}
UNSEEN = re.compile(
    r"The DataFrame|The precision must|Bearer|yyyy|jan feb|(day|month|year) first|to fill|预热|# How|\^|.* failed$"
)


def templates(node):
    """Each string that reads like a phrase, with {} for its blanks. Docstrings are left out."""
    if isinstance(node, ast.FunctionDef) and node.name in UNSEEN_FUNCTIONS:
        return
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        node = ast.Tuple([part for part in node.values if not isinstance(part, ast.Constant)])
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)):
            yield from templates(child)


def test_every_message_has_its_chinese():
    known = "\n".join([*catalogue()["messages"], *catalogue()["parts"]])
    places = [PACKAGE / name for name in SHOWN.split()]
    files = [file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place])]
    methods = ast.walk(ast.parse((PACKAGE / "project.py").read_text("utf-8")))
    sources = [ast.parse(file.read_text("utf-8")) for file in files if file.name not in UNSEEN_FILES]
    sources += [node for node in methods if isinstance(node, ast.FunctionDef) and node.name in SHOWN_METHODS]
    missing = [
        template
        for source in sources
        for template in templates(source)
        if re.search(r"[A-Za-z]{2,},? [a-z{]|\} [a-z]{2,}", template) and not UNSEEN.match(template)
        if not all(piece.strip(" .") in known for piece in re.split(r"\{.*?\}", template))
    ]
    assert not missing, "Add these to textgraph/pages/chinese/messages.toml"


def test_the_scripts_and_the_catalogue_have_the_same_phrases():
    scripts = "".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.js"))
    assert set(re.findall(r'\bt\("([^"]+)"', scripts)) == set(catalogue()["interface"])


def test_no_translation_names_a_blank_that_the_english_lacks():
    for english, chinese in (pair for part in catalogue().values() for pair in part.items()):
        assert all(int(blank) < english.count("{}") for blank in re.findall(r"\{(\d)[*;,]?\}", chinese)), english
