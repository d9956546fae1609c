"""The Syntax tab in a real browser, against a real TensorBoard."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, LAPTOP, chromium, open_tab, tensorboard
from mcts_nlg.board.runs import SNAPSHOT_FOLDER

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on the PATH.")
PATIENCE_MS = 90_000  # It runs out only on failure, and a busy machine may be slow.
expect.set_options(timeout=PATIENCE_MS)
FAR = "Two old dogs are sleeping on a red sofa."


@pytest.fixture(scope="module")
def faults():
    """Script errors, and requests to any other host."""
    return []


@pytest.fixture(scope="module")
def opened(logs, faults):
    with tensorboard(logs) as address, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP, color_scheme="light")
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or faults.append(sent.url))
        yield open_tab(page, address)


@pytest.fixture
def tab(opened, faults):
    """The tab as it opens. Only its frame is loaded anew, since TensorBoard's own page takes seconds."""
    opened.goto(opened.url)
    expect(opened.locator("#said")).not_to_be_empty()
    yield opened
    assert not faults


def focused(tab):
    return tab.evaluate("document.activeElement.id || document.activeElement.parentElement.id")


def test_the_line_is_explored_by_keyboard_from_a_worked_example(tab, ask):
    keys = tab.page.keyboard
    expect(tab.locator("#said")).to_contain_text("horse")
    tab.locator("#a").focus()
    keys.press("Tab")
    keys.type(FAR)
    line = ask("line", a=tab.input_value("#a"), b=FAR)
    first, *_, last = stretches = line["stretches"]
    expect(tab.locator("#to-tree text.word")).to_have_text([*FAR[:-1].split(), "."])

    keys.press("Tab")
    keys.type("cook,wash,pan")
    keys.press("Tab")
    keys.press("End")
    assert focused(tab) == "along"
    expect(tab.locator("#tree svg")).to_have_attribute("aria-label", last["source"])
    expect(tab.locator("#from-measures dd")).to_have_text([f"{line['cosines'][-1][0]:.3f}", str(last["distances"][0])])
    expect(tab.locator("#to-measures dd")).to_have_text(["1.000", str(last["distances"][1])])
    expect(tab.locator("#tree rect.new")).to_have_count(len(last["added"]))
    said = [ask("sentence", content="cook,wash,pan", like=stretch["source"]) for stretch in stretches]
    expect(tab.locator("#said")).to_have_text(said[-1]["text"])
    expect(tab.locator("#strip .caption")).to_contain_text([sentence.get("text", "") for sentence in said])

    keys.press("Home")
    expect(tab.locator("#tree svg")).to_have_attribute("aria-label", first["source"])
    tab.locator("#strip button").first.focus()
    keys.press("ArrowRight")
    expect(tab.locator("#tree svg")).to_have_attribute("aria-label", stretches[1]["source"])


def test_a_click_or_enter_moves_the_centre_of_the_grid(tab, ask):
    tab.get_by_label("Around one").check()
    expect(tab.locator("#cells button")).to_have_count(81)
    expect(tab.locator("#surface .facet")).to_have_count(64)
    grid = ask("grid", centre=tab.input_value("#centre"))
    cell = next(cell for cell, tree in enumerate(grid["cells"]) if tree)
    moved = grid["trees"][grid["cells"][cell]]["source"]
    with tab.page.expect_response("**/grid"):
        tab.locator("#cells button").nth(cell).click()
    expect(tab.locator("#centre")).to_have_value(moved)
    expect(tab.locator("#cells .centre")).to_be_focused()

    grid = ask("grid", centre=moved)
    for key in ["ArrowUp"] * 5 + ["ArrowLeft"] * 5:  # One more than there is room for.
        tab.page.keyboard.press(key)
    corner = grid["trees"][grid["cells"][0]]
    expect(tab.locator("#cell-measures dd")).to_have_text([f"{grid['cosines'][0]:.3f}", str(corner["distances"][0])])
    tab.page.keyboard.press("Enter")
    expect(tab.locator("#centre")).to_have_value(corner["source"])


def test_bad_input_is_named_beside_its_field_and_markup_stays_text(tab):
    markup = "<img/src=x><script>x</script>"
    tab.fill("#b", f"(S (NP (NN {markup})")
    expect(tab.locator("#b-error")).to_contain_text(f"Unbalanced brackets in '(S (NP (NN {markup})'")
    expect(tab.locator("#b")).to_have_attribute("aria-invalid", "true")
    expect(tab.locator("#a-error")).to_be_empty()
    tab.fill("#b", f"(S (NP (NN {markup})) (VP (VBZ works)))")
    expect(tab.locator("#to-tree text.word").first).to_have_text(markup)
    expect(tab.locator("#b-error")).to_be_empty()

    tab.fill("#content", "dog,,")
    expect(tab.locator("#content-error")).not_to_be_empty()
    tab.fill("#content", "")
    expect(tab.locator("#content-error")).to_be_empty()
    expect(tab.locator("main img, main script, option b")).to_have_count(0)


def test_another_model_keeps_what_was_typed_unless_its_grammar_differs(tab, logs, save_untrained):
    tab.fill("#a", "A cook washes a pan.")
    with tab.page.expect_response("**/example"):
        tab.select_option("#model", label="old/english")
    expect(tab.locator("#a")).to_have_value("A cook washes a pan.")

    tab.select_option("#model", label="<b>sums")
    expect(tab.locator("#content")).to_be_hidden()
    expect(tab.locator("#tokens")).to_have_text(re.compile(r"^((sin\(|exp\(|[x123+*/()]) ?)+$"))

    save_untrained(logs / "live" / SNAPSHOT_FOLDER, seed=1)
    tab.select_option("#model", label="live (in training)")
    tab.fill("#a", "x + 1")
    tab.fill("#b", "sin( 2 )")
    expect(tab.locator("#to-tree")).to_contain_text("sin(")
    expect(tab.locator("#path")).not_to_have_class(re.compile("stale"))
    before = tab.locator("#from-measures").text_content()
    save_untrained(logs / "live" / SNAPSHOT_FOLDER, seed=2)
    expect(tab.locator("#from-measures")).not_to_have_text(before)
    expect(tab.locator("#a")).to_have_value("x + 1")


def test_it_fits_a_laptop_and_follows_tensorboards_theme(tab):
    for view, last_part in (("Between two", "#strip"), ("Around one", "#cosines")):
        tab.get_by_label(view).check()
        expect(tab.locator(last_part)).to_be_in_viewport(ratio=0.99)
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.page.locator("app-header-dark-mode-toggle button").click()
    tab.page.get_by_role("menuitem", name="Dark").click()
    expect(tab.locator("body")).to_have_css("background-color", "rgb(48, 48, 48)")
    expect(tab.locator("#cell-tree .phrase").first).to_have_css("fill", "rgb(168, 203, 255)")
