"""The cache of compiled kernels, in a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import textgraph

KERNEL = """from textgraph.core.inner import signed
from textgraph.core.jit import kernel

@kernel
def outer(number):
    return signed(number)
"""
INNER = """from textgraph.core.jit import inlined

@inlined
def signed(number):
    return {}number
"""


def test_a_kernel_is_compiled_again_if_what_it_inlines_changes_or_its_cache_is_damaged(tmp_path):
    package = tmp_path / "textgraph"
    shutil.copytree(Path(textgraph.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "models" / "outer.py").write_text(KERNEL)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}

    def run(sign):
        (package / "core" / "inner.py").write_text(INNER.format(sign))
        script = "from textgraph.models.outer import outer; print(outer(2), len(outer.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, env=environment).split()

    assert [run("+"), run("+"), run("-")] == [[b"2", b"0"], [b"2", b"1"], [b"-2", b"0"]]
    for suffix in "nbc", "nbi":
        for file in package.rglob(f"outer*.{suffix}"):
            file.write_bytes(b"")
        assert [run("-"), run("-")] == [[b"-2", b"0"], [b"-2", b"1"]]
