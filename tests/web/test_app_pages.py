"""One user's afternoon in a real browser, from dropped files to a summary. The tests share it, in order."""

import re

import pytest

from tests.toy_corpora import read_table, topical, write_table

expect = pytest.importorskip("playwright.sync_api").expect
MARKUP = "<img src=x onerror=document.title='ran'></script>"
NAMES = ["roads", "noise", f"={MARKUP}"]
SCREENS = "label", "check", "review", "discover", "classes", "classify", "summary", "files"
PATIENCE = 120_000


@pytest.fixture(scope="module")
def app(running_app, tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("app") / "新语料") as app:
        yield app


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    texts = topical([row % 3 for row in range(150)], words=8)
    rows = [
        (row, f"{text} {MARKUP}", NAMES[(row + (row == 0)) % 3] * (row < 60), f"2024-{row % 9 + 1}-15")
        for row, text in enumerate(texts)
    ]
    return write_table(tmp_path_factory.mktemp("export") / "export.csv", ["id", "text", "label", "date"], rows)


@pytest.fixture(scope="module")
def page(browser, app):
    faults = []
    with browser.new_context(locale="zh-CN") as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE / 2)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.goto(app.address)
        yield page
    assert not faults


def go(page, screen):
    page.click(f"nav a[href='#{screen}']")
    page.wait_for_selector(f"nav a[href='#{screen}'][aria-current]")


def answer(page, key):
    """Press a key, wait for another text, and return the id of the one that was showing."""
    shown = page.get_attribute(".bench > [data-id]", "data-id")
    page.keyboard.press(key)
    page.wait_for_selector(f".bench > [data-id]:not([data-id='{shown}'])")
    return shown


def corrections(app, name="id"):
    return [(row[name], row["label"]) for row in read_table(app.folder / "corrections.csv")]


def test_a_bad_file_gets_its_message_in_chinese_and_a_good_one_is_read(page, app, export):
    page.set_input_files("input[type=file]", {"name": "坏.xlsx", "mimeType": "", "buffer": b"PK\x03\x04 no workbook"})
    assert page.inner_text("[role=alert]").startswith("坏.xlsx 无法作为 Excel 工作簿读取")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="移出 坏.xlsx").click()
    page.set_input_files("input[type=file]", export)
    expect(page.locator("main")).to_contain_text("已读入 150 条文本，其中已标注 60 条", timeout=PATIENCE)
    expect(page.locator(".notes")).to_contain_text("export.csv：文本列 'text'，标签列 'label'，编号列 'id'")
    assert "token" not in page.url
    app.status()
    page.get_by_role("button", name="English").click()


def test_labelling_by_keyboard(page, app):
    go(page, "label")
    page.wait_for_selector(".accept")
    assert MARKUP in page.inner_text(".text") and "right, to ±" in page.inner_text("aside")
    guess = page.inner_text(".guess .path")
    accepted, skipped, undone = answer(page, "Enter"), answer(page, "s"), answer(page, "2")
    assert [row for row, _ in corrections(app)] == [accepted, undone] and skipped not in (accepted, undone)
    assert corrections(app)[0][1].lstrip("'") == guess and corrections(app)[1][1] == "noise"
    answer(page, "u")
    assert len(corrections(app)) == 1
    for key in "m", "2", "3":
        page.keyboard.press(key)
    answer(page, "Enter")
    assert corrections(app)[-1] == (undone, "noise|roads")
    answer(page, "u")
    page.keyboard.press("m")
    page.keyboard.press("/")
    page.keyboard.type("floods")
    answer(page, "Enter")
    assert corrections(app)[-1] == (undone, "floods") and "floods" in (app.folder / "classes.csv").read_text("utf-8")


def test_a_random_check_shows_no_guess_and_then_measures_the_model(page, app):
    app.status()
    page.get_by_role("link", name="measure it with a random check").click()
    page.get_by_role("button", name="Draw 100 texts").click()
    page.wait_for_selector(".bench .text")
    assert not page.locator(".accept, .guess").count() and "%" not in page.inner_text(".bench")
    drawn = [row["id"] for row in read_table(app.folder / "check-1.csv")]
    for identifier in drawn[:31]:
        page.locator(".choice", has_text=NAMES[int(identifier) % 3]).click()
        page.wait_for_selector(f".bench > [data-id]:not([data-id='{identifier}'])")
    assert answer(page, "u") == drawn[31]
    expect(page.locator("aside")).to_contain_text("Measured on 30 texts checked at random", timeout=PATIENCE)
    as_saved = [*NAMES[:2], f"'{NAMES[2]}"]  # a formula is saved as text
    assert corrections(app, "label_source")[-30:] == [("check", as_saved[int(row) % 3]) for row in drawn[:30]]
    go(page, "label")
    page.wait_for_selector(".accept")


def test_a_label_that_cannot_be_saved_stays_on_the_page(page, app):
    (path := app.folder / "corrections.csv").rename(aside := app.folder / ".aside")
    path.mkdir()
    shown = page.get_attribute(".bench > [data-id]", "data-id")
    page.keyboard.press("1")
    assert "corrections.csv" in page.inner_text(".bench [role=alert]")
    path.rmdir()
    aside.rename(path)
    assert answer(page, "3") == shown == corrections(app)[-1][0]


def test_a_doubted_label_is_shown_with_its_reasons(page, app):
    go(page, "review")
    page.get_by_role("button", name="Doubted labels").click()
    page.wait_for_selector(".bench > [data-id]")
    while page.get_attribute(".bench > [data-id]", "data-id") != "0":
        answer(page, "s")
    expect(page.locator("aside")).to_contain_text("Why roads?")
    assert page.locator(".text mark").count() and page.locator("aside .quote").count()
    answer(page, "Enter")
    assert corrections(app)[-1] == ("0", "roads")


def test_a_group_becomes_a_class_which_is_renamed_and_merged(page, app):
    go(page, "discover")
    page.get_by_role("button", name="Themes").click()
    page.locator(".group summary").first.click()
    page.get_by_label("Class", exact=True).fill("found")
    ticked = page.locator(".members :checked").evaluate_all("boxes => boxes.map(box => box.value)")
    page.keyboard.press("Enter")
    page.wait_for_selector(".done")
    assert ticked and corrections(app, "row_key")[-len(ticked) :] == [(row, "found") for row in ticked]
    go(page, "classes")
    page.get_by_role("button", name="Edit found").click()
    page.get_by_label("Name.").fill("renamed")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Edit floods").click()
    page.get_by_label("Or merge it").fill("renamed")
    page.keyboard.press("Enter")
    expect(page.locator(".class-row", has_text="renamed")).to_contain_text(f"{len(ticked) + 1} labelled")
    assert page.locator(".class-row").count() == 4


def test_a_file_is_classified_and_the_summary_is_saved(page, app, export, tmp_path):
    go(page, "classify")
    page.get_by_role("button", name="CSV").click()
    page.set_input_files("input[type=file]", export)
    with page.expect_download() as result:
        page.get_by_role("button", name="Download the result").click()
    rows = read_table(result.value.path())
    assert len(rows) == 150 and all(row["predicted"] for row in rows)
    go(page, "summary")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as a page").click()
    saved.value.save_as(tmp_path / "summary.html")
    with page.context.browser.new_context(offline=True) as context:
        alone = context.new_page()
        alone.goto((tmp_path / "summary.html").as_uri())
        alone.wait_for_selector(".barlayer .point", state="attached")
        assert MARKUP in alone.inner_text(".volumes") and not alone.locator("img").count()
        assert len(re.findall(rb"/Type /Page\b", alone.pdf(format="A4"))) == 1


def test_every_screen_fits_a_phone_and_shows_markup_as_text(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for screen in SCREENS:
        go(page, screen)
        page.wait_for_selector("main .card:not([role=status])")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390 and not page.locator("img").count()
        assert not re.search("NaN|undefined|null", page.inner_text("body")) and page.title() != "ran"
