import re
from dataclasses import replace

import pytest

from textgraph.core.run import Run
from textgraph.pipeline.summary import describe_caveats
from textgraph.report import gather_contents, write_page

LAPTOP, PHONE = 1366, 390
MARKUP = [
    "</script><script>document.title='ran'</script>",
    "<img src=x onerror=document.title='ran'> <!--",
    '<b>电梯</b> <a href="#x">&amp;</a> $data %{y} =1+1',
]


@pytest.fixture
def show(browser, tmp_path):
    """Open a report, offline. The test fails if it logs an error, asks for anything, or scrolls sideways."""
    path, faults, context = tmp_path / "report.html", [], browser.new_context(offline=True)

    def opened(contents, width=LAPTOP, ending=""):
        write_page(contents, path)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        page.goto(path.as_uri() + ending)
        page.wait_for_selector("body[data-ready]")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not any(word in page.inner_text("body") for word in ("NaN", "undefined"))
        return page

    yield opened
    context.close()
    assert not faults


@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_it_draws_everything_and_a_cell_opens_onto_its_texts(show, qingdao, width):
    built, model, contents = qingdao
    page = show(contents, width)
    assert f"{contents.summary.accuracy[0]:.1f}%" in page.inner_text("#scores")
    assert page.locator(".js-plotly-plot").count() == 4
    assert page.locator("#map .point").count() == len(contents.text_map.quotes)
    page.get_by_role("button", name="Labelled 口罩, predicted 口罩").click()
    said = [model.space.names[label] for label in model.record.held_out_logits.argmax(1)]
    expected = [
        built.texts[row]
        for row, label in zip(model.record.held_out, said, strict=True)
        if built.labels.cells()[row] == label == "口罩"
    ]
    assert sorted(page.locator(".opened .text").all_text_contents()) == sorted(expected)


def test_markup_stays_text(show, trained, about):
    rows = [(f"<i>{row}", f"{MARKUP[row % 3]} {about([row % 3], row)}", MARKUP[row % 3]) for row in range(45)]
    contents = gather_contents(*trained(rows), Run())
    network = replace(contents.network, words=[MARKUP[2], *contents.network.words[1:]])
    page = show(replace(contents, model=MARKUP[2], network=network, notes=MARKUP), PHONE)
    assert sorted(page.locator(".classes tbody th").all_text_contents()) == sorted(MARKUP)
    assert set(page.locator(".opened .text").all_text_contents()) <= {text for _, text, _ in rows}
    assert MARKUP[2] in page.locator("#learning .legendtext").all_text_contents()
    assert MARKUP[2] in page.locator("#network .annotation-text").all_text_contents()
    page.locator("#learning .nsewdrag").hover(force=True)
    assert "<b>电梯" in page.locator("#learning .hoverlayer .legendtext", has_text="<b>").text_content()
    page.locator("#map .point").first.hover(force=True)
    assert page.locator("#map .pointed .text").text_content() in {text for _, text, _ in rows}
    assert page.locator("img, b, i, main a").count() == 0 and page.locator("script").count() == 3
    assert page.title().startswith(MARKUP[2])


def test_the_policy_stops_any_other_script(browser, multi_label, tmp_path):
    path = tmp_path / "report.html"
    write_page(multi_label[2], path)
    path.write_bytes(path.read_bytes().replace(b"<main>", b"<main><script>window.ran = true</script>", 1))
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        assert page.evaluate("[typeof Plotly, typeof ran]") == ["object", "undefined"]


def test_several_labels_a_row_and_picking_a_class(show, multi_label):
    contents = multi_label[2]
    page = show(contents)
    assert "Micro-F1" in page.inner_text("#scores")
    page.locator("#map").get_by_role("button", name="subject 2").click()
    page.wait_for_selector("#map .trace + .trace")
    bright = page.locator("#map .point").evaluate_all("dots => dots.filter(dot => dot.style.opacity > 0.5).length")
    assert bright == sum(2 in quote.given for quote in contents.text_map.quotes)
    assert page.evaluate("document.querySelector('#map .chart').data.map(dots => dots.hoverinfo)") == ["skip", "none"]
    assert "(none)" not in page.inner_text("#confusion")


def test_a_hundred_classes_fit_a_phone(show, trained, about):
    rows = [(row, about([row % 100], row), f"a rather long name for class {row % 100}") for row in range(200)]
    page = show(gather_contents(*trained(rows, "linear"), Run()), PHONE)
    assert page.locator(".matrix tbody td").count() == 100 * 100
    counts = list(map(int, page.locator(".pairs strong").all_text_contents()))
    assert counts == sorted(counts, reverse=True)
    named = page.locator("#network .key").text_content()
    assert all(f"name for class {number}" in named for number in range(100))


def test_a_tiny_corpus_says_what_it_cannot_show(show, trained):
    page = show(gather_contents(*trained([(1, "垃圾没人收", "垃圾"), (2, "电梯坏了", "维修")]), Run()), PHONE)
    for section in ("scores", "confusion", "learning", "review"):
        assert "Not measured" in page.inner_text(f"#{section}")
    assert "电梯" in page.inner_text("#classes")


def test_few_labels_promise_nothing_and_a_small_lead_is_a_tie(show, trained, about):
    built, model = trained([(row, about([row % 3], row), f"subject {row % 3}" * (row < 30)) for row in range(90)])
    page = show(gather_contents(built, model, Run()))
    scores = page.inner_text("#scores")
    assert all(line in scores for line in describe_caveats(model)) and "every row goes to review" in scores
    assert "a tie with" in scores and "the rest are" not in scores and "Not measured" in page.inner_text("#review")


def test_links_zoom_and_the_review_curve_in_chinese(show, qingdao):
    page = show(qingdao[2], ending="?lang=zh#map")
    assert 0 <= page.locator("#map").bounding_box()["y"] < 30
    assert not re.search("[a-z]{3,} [a-z]{3,} [a-z]{3,}", page.inner_text("main"))
    width = "() => (([low, high]) => high - low)(document.querySelector('#map .chart').layout.xaxis.range)"
    whole = page.evaluate(width)
    page.locator("#map .chart").press("+")
    page.locator("#map").get_by_role("button", name="放大").click()
    assert page.evaluate(width) == pytest.approx(whole / 1.6**2)
    page.locator("#review .nsewdrag").hover(force=True)
    assert "（复核 " in page.locator("#review .hoverlayer .legend").text_content()
    assert "目标：95%" in page.locator("#review .infolayer").text_content()
