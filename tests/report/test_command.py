import shutil

import pytest

from textgraph import Project
from textgraph.core.errors import TextGraphError
from textgraph.storage.workdir import Workdir


def test_it_writes_one_file(cli, papers_workdir, tmp_path):
    result = cli("report", "--workdir", papers_workdir, cwd=tmp_path)
    assert "report.html" in result.stdout and "texts from the corpus" in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    assert "Scanning Compressed Columns" in (tmp_path / "report.html").read_text("utf-8")


def test_it_does_not_replace_a_table(cli, papers_workdir, tmp_path):
    table = tmp_path / "docs.csv"
    table.write_text("text\n")
    result = cli("report", "--workdir", papers_workdir, "--output", table, check=False)
    assert result.returncode == 1 and ".html" in result.stderr and table.read_text() == "text\n"


def test_it_needs_the_build_that_the_model_was_trained_on(papers_workdir, qingdao_workdir, tmp_path):
    folder = Workdir(shutil.copytree(papers_workdir, tmp_path / "work"))
    shutil.copy(Workdir(qingdao_workdir).build_file, folder.build_file)
    with pytest.raises(TextGraphError, match="no build.*train again"):
        Project(folder.path).report(tmp_path / "report.html")
    folder.build_file.unlink()
    with pytest.raises(TextGraphError, match="no build.*train again"):
        Project(folder.path).report(tmp_path / "report.html")
