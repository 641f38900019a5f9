import shutil

import pandas as pd
import pytest

from tests.toy_corpora import read_table, write_table
from textgraph import Project, TextGraphError


def test_data_frames_give_what_the_command_line_does(cli, samples, qingdao_workdir):
    project, path = Project(qingdao_workdir), samples.parent / "new_topics.csv"
    new = pd.read_csv(path).assign(votes=7).rename(index=lambda row: row + 100)
    result, printed = (
        project.classify(new, top_k=2),
        read_table(cli("classify", path, "--workdir", qingdao_workdir).stdout),
    )
    pd.testing.assert_frame_equal(result[list(new)], new)
    assert result.predicted.tolist() == [row["predicted"] for row in printed] and result.alternatives.all()
    assert project.classify(path).keywords.tolist() == [row["keywords"] for row in printed]


def test_the_whole_job_in_memory(samples, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    docs, project = pd.read_csv(samples / "papers/docs.csv"), Project(None)
    with pytest.raises(TextGraphError, match="no corpus"):
        project.train()
    assert "Rows: 120" in project.build(docs) and "linear baseline" in project.train()
    assert project.evaluate(docs).accuracy > 95 and project.explain("packet routing").predicted == "networking"
    assert set(project.suggest(5).id) < set(docs.id[docs.label.isna()]) and "suggested" in project.audit()
    assert project.keywords(docs[:2]).keywords.all()
    project.build(docs[:50])
    with pytest.raises(TextGraphError, match="train again"):
        project.report()
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("target", ["docs.csv", "unlabelled.csv", "links.csv"])
def test_no_command_writes_over_a_corpus_file(samples, tmp_path, target):
    corpus, new = shutil.copytree(samples / "papers", tmp_path / "corpus"), samples.parent / "new_topics.csv"
    write_table(corpus / "unlabelled.csv", ["text"], [["more words"]])
    Project(tmp_path / "work").build(corpus)
    Project(tmp_path / "work").train("linear")
    project, before = Project(tmp_path / "work"), (corpus / target).read_bytes()
    for command in project.classify, project.keywords, lambda _, output: project.audit(output=output):
        with pytest.raises(TextGraphError, match="would replace"):
            command(new, output=corpus / target)
    assert (corpus / target).read_bytes() == before
    for _ in range(2):
        project.classify(new, output=tmp_path / "out.csv")
