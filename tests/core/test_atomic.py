import os
import signal
import stat
import subprocess
import sys

import pytest

from textgraph.core.atomic import replacing
from textgraph.core.errors import TextGraphError
from textgraph.corpus import read_corpus


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    return path


def test_the_file_changes_only_at_the_end_and_keeps_its_mode(old):
    old.chmod(0o640)
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert old.read_text() == "old"
    assert old.read_text() == "new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
    assert list(old.parent.iterdir()) == [old]


def test_a_new_file_has_ordinary_permissions(old):
    new = old.with_name("长" * 80 + ".txt")
    with replacing(new) as temporary:
        temporary.write_text("new")
    assert new.stat().st_mode == old.stat().st_mode


def test_a_symbolic_link_is_written_through(old):
    link = old.with_name("link.txt")
    link.symlink_to(old)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink() and old.read_text() == "new"


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), RuntimeError(), FileNotFoundError(2, "gone", "other.txt")])
def test_a_fault_leaves_the_old_file_and_nothing_else(old, fault):
    with pytest.raises(type(fault)), replacing(old) as temporary:
        temporary.write_text("half")
        raise fault
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("name", ["missing/a.txt", "a.txt/b.txt", "."])
def test_an_unwritable_place_is_named(old, name):
    with pytest.raises(TextGraphError, match="Cannot write"), replacing(old.parent / name):
        pytest.fail("should be refused on entry")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_what_kill_leaves_behind_is_not_a_document(old):
    script = """
import os, pathlib, signal, sys
from textgraph.core.atomic import replacing
with replacing(pathlib.Path(sys.argv[1])) as temporary:
    temporary.write_text("half")
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == -signal.SIGKILL
    assert len(list(old.parent.iterdir())) == 2
    assert read_corpus(old.parent).texts == ["old"]
