"""Put a page's data, styles and script modules into one HTML file, which runs only itself and fetches no library."""

import json
import re
import tomllib
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from textgraph import __version__

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const) (\w+))", re.MULTILINE)
_DECIMALS = 4


@dataclass(frozen=True)
class Page:
    html: bytes
    policy: str  # its Content-Security-Policy, which the HTML states too


def render_page(script: Path, styles: list[Path], data: object = None, *, charts: bool, served: bool = False) -> Page:
    """`script` is the first module, which gets `data` from dom.js. Only a `served` page may ask its server for more."""
    scripts = [_bundle(script)]
    if charts:
        from plotly.offline import get_plotlyjs

        scripts.insert(0, get_plotlyjs())
    hashes = " ".join(f"'sha256-{b64encode(sha256(each.encode()).digest()).decode()}'" for each in scripts)
    policy = (  # plotly writes inline styles
        f"default-src 'none'; script-src {hashes}; style-src 'unsafe-inline'; img-src data:; "
        f"base-uri 'none'; form-action 'none'{'; connect-src ' + repr('self') if served else ''}"
    )
    contents = {"data": _rounded(data), "version": __version__, "chinese": catalogue()}
    as_json = json.dumps(contents, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    html = Template(_read(_HERE / "assets/page.html")).substitute(
        policy=policy,
        style="\n".join(map(_read, [_HERE / "assets/base.css", *styles])),
        contents=as_json.replace("<", "\\u003c"),  # so no text can end its script element or open a comment there
        scripts="\n".join(f"<script>{each}</script>" for each in scripts),
    )
    # A lone surrogate can only be in the JSON, where its backslash form means the same.
    return Page(html.encode("utf-8", "backslashreplace"), policy)


def catalogue() -> dict[str, dict[str, str]]:
    """The Chinese for each English template: `interface` for the scripts', `messages` and `parts` for Python's."""
    return {path.stem: tomllib.loads(_read(path)) for path in sorted((_HERE / "chinese").glob("*.toml"))}


def _bundle(script: Path) -> str:
    """Each module after those that it imports, in a scope of its own. Exported names are shared by all."""
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in modules:
            source = _read(path)
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            names = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", _IMPORT.sub("", source))
            modules[path] = f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();"

    add(script.resolve())
    return "\n".join(['"use strict";', "{", *modules.values(), "}"])


def _read(path: Path) -> str:
    return path.read_text("utf-8")


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, _DECIMALS) if isinstance(value, float) else value
