from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from textgraph import Project
from textgraph.corpus import Columns, read_corpus
from textgraph.corpus.columns.dates import read_dates

DAY = "2024-01-02"


def read(cells):
    return read_dates("date", cells)[0].astype(str).tolist()


def corpus_with(columns, asked=Columns()):  # noqa: B008
    rows = len(next(iter(columns.values())))
    return read_corpus(pd.DataFrame({"text": [f"Broken lift {row}" for row in range(rows)], **columns}), asked)


def test_dates_in_mixed_forms():
    cells = [
        *[
            "2019/2/28 11:25:05",
            "2019-02-28T23:10:00+08:00",
            "2019.2.28",
            "２０１９年２月２８日 下午3点",
            "19年2月28号",
        ],
        *["20190228", "20190228112505", "43524", "43524.99", "1551355200", "1551355200000", "'2019-02-28"],
        *["28 Feb 2019", "Thursday, February 28th, 2019", "28-Feb-19", "Thu Feb 28 11:25:05 +0000 2019", "28.02.2019"],
    ]
    assert read(cells) == ["2019-02-28"] * len(cells)


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y %H:%M", "%d-%m-%y", "%m/%d/%y", "%y/%m/%d", "%d %B %Y"])
def test_a_column_shows_its_own_order(form):
    days = [date(2023, 6, 1) + timedelta(day) for day in np.random.default_rng(0).integers(0, 500, 80).tolist()]
    assert read([day.strftime(form) for day in days]) == list(map(str, days))


@pytest.mark.parametrize("others", [[], ["25/03/2024", "03/25/2024"]])
def test_an_unknown_order_is_never_guessed(others):
    days, notes = read_dates("date", ["03/04/2024", "05/05/2024", "2024-01-02", "soon", "", *others])
    assert days.astype(str).tolist() == [
        "NaT",
        "2024-05-05",
        "2024-01-02",
        "NaT",
        "NaT",
        *["2024-03-25"] * len(others),
    ]
    assert "2024-03-04 or 2024-04-03" in notes[0] and "'soon'" in notes[1]


def test_a_month_alone_is_its_first_day():
    assert set(read(["2024-03", "2024/3", "2024年3月", "202403", "03/2024", "March 2024", "Mar-24"])) == {"2024-03-01"}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"出生日期": DAY, "答复时间": DAY, "处理时长": "3", "留言回复时间": DAY, "留言时间": DAY}, "留言时间"),
        ({"user_created_at": DAY, "created_at": DAY}, "created_at"),
        ({"Date sent to company": DAY, "Date received": DAY}, "Date received"),
        ({"when": DAY}, "when"),
        ({"createdAt": "43524"}, "createdAt"),
        ({"注册时间": DAY}, None),
        ({"candidate_id": "43524", "price": "43524.1234", "amount": "2019.5"}, None),
        ({"postcode": "43524", "version": "1.2.10", "code": "20190228", "time": "9:30"}, None),
    ],
)
def test_the_date_column_is_chosen_by_name_and_content(columns, expected):
    dates = corpus_with({name: [cell] for name, cell in columns.items()}).dates
    assert (dates and dates.column) == expected


def test_two_likely_date_columns_are_a_question_whose_answer_is_remembered(save, tmp_path):
    save("a.csv", "text,closed,when\nBroken lift,2024-02-02,2024-01-02\nFull bins again,2024-02-03,2024-01-03\n")
    doubt = read_corpus(tmp_path)
    assert doubt.dates is None and '--date-column "when"' in doubt.notes[-1]
    Project(None).build(tmp_path, date_column="when")
    save("b.csv", "text,closed,when\nLoud music at night,2024-02-04,2024-01-04\n")
    assert read_corpus(tmp_path).dates.days.astype(str).tolist() == ["2024-01-02", "2024-01-03", "2024-01-04"]
    assert read_corpus(tmp_path, Columns(date="")).dates is None


def test_each_table_has_its_own_date_column_and_order(save, tmp_path, inputs):
    save("a.csv", "text,posted\nBroken lift,25/03/2024\nFull bins again,01/04/2024\n")
    save("b.csv", "text,留言时间\nLoud music,03/25/2024\nDark street,01/04/2024\n")
    assert read_corpus(tmp_path).dates.days.astype(str).tolist() == [
        "2024-03-25",
        "2024-04-01",
        "2024-03-25",
        "2024-01-04",
    ]
    assert not np.isnat(read_corpus(inputs / "date-names").dates.days).any()
    assert read_corpus(inputs / "two-dates.csv").notes[0].endswith("date '留言时间'")


def test_a_summary_of_months_claims_no_days(inputs):
    project = Project(None)
    project.build(inputs / "month-only.csv")
    summary = project.summarise()
    timeline = summary.timeline
    assert (timeline.period, timeline.first, timeline.window, sum(timeline.totals)) == ("month", "2024-01", None, 60)
    assert {len(issue.first_date) for issue in summary.issues} == {len("2024-01")}


def test_votes_are_found_by_name_and_content():
    counts = ["1,200", "1.5万", "", "３", "n/a"]
    columns = dict.fromkeys(["点赞数", "反对数", "Up-votes", "like_count", "voter_id", "发票", "age"], counts)
    found = corpus_with(columns | {"支持": ["是", "否", "是", "是", "1"]}).votes
    assert list(found) == ["点赞数", "反对数", "Up-votes", "like_count"]
    assert list(corpus_with(columns, Columns(votes=("age",))).votes) == ["age"]


def test_a_count_is_read_rightly_or_reported():
    counts = {
        "1,2k": 1200,
        "1.200": 1200,
        "1 200": 1200,
        "1.5M": 1_500_000,
        "12.0": 12,
        "4.37E+02": 437,
        "10万+": 100_000,
        "": 0,
    }
    corpus = corpus_with({"likes": [*counts, "1,200k", "-3", "1.5"]})
    assert corpus.votes["likes"].tolist() == [*counts.values(), 0, 0, 0]
    assert "3 cells in 'likes' are not counts, such as '1,200k'." in corpus.notes
