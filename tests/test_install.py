"""The package as users get it: from a wheel, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.toy_corpora import read_table
from textgraph.core.errors import describe

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "安装 目录"
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder)
    # A file in the cache folder's place stops even root from writing beside the source.
    for package in [path for path in folder.rglob("*") if path.is_dir()]:
        (package / "__pycache__").touch()
    return folder


def test_a_read_only_wheel_runs_the_main_job_and_caches_its_kernels_elsewhere(cli, installed, samples, tmp_path):
    assert (installed / "textgraph/py.typed").exists() and (installed / "textgraph/pipelines/dgat.toml").exists()
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONPATH": str(installed)}
    away = {"cwd": tmp_path, "env": os.environ | home}
    cli("build", samples / "qingdao", **away)
    cli("train", "--model", "dgat", **away)
    assert read_table(cli("classify", CHECKOUT / "new_topics.csv", **away).stdout)[2]["predicted"] == "口罩"
    assert list(tmp_path.rglob("*.nbi"))


def test_kernels_run_with_nowhere_to_cache_them(cli, installed, tmp_path):
    (tmp_path / "file").touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "file")) | {"PYTHONPATH": str(installed)}
    printed = cli("keywords", CHECKOUT / "new_topics.csv", cwd=tmp_path, env=os.environ | home).stdout
    assert "口罩" in read_table(printed)[2]["keywords"]


def test_a_missing_windows_runtime_is_explained():
    assert "vc_redist" in describe(ImportError("DLL load failed while importing _typeconv: 找不到指定的模块。"))
    assert "vc_redist" in describe(OSError('[WinError 126] Error loading "c10.dll" or one of its dependencies.'))
