"""The report in a real browser: Chromium, from PATH or from NODELENS_BROWSER."""

import base64
import hashlib
import os
import shutil

import networkx as nx
import nodelens
import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright

MARKUP = "</script><img src=x onerror=alert(1)><!--"
GRAPH = nx.relabel_nodes(nx.les_miserables_graph(), {"Napoleon": MARKUP, "Child1": "007"})
NAMES = {node: {"called": "Évêque" if node == "Myriel" else node} for node in GRAPH}
PICTURE = "document.querySelector('.map').explorer.picture"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def result():
    graph = nodelens.Graph(GRAPH, attributes=NAMES, names="called")
    return nodelens.compare(graph, ["blend", "prone", "refex"], seeds=1)


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("NODELENS_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail("install Chromium, or name its program in NODELENS_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, result, tmp_path):
    """Opens a page, which must raise no error and load nothing else."""
    faults, contexts = [], []

    def open_page(html=None, width=1200, **settings):
        file = tmp_path / "report.html"
        file.write_text(html or result.to_html(), encoding="utf-8")
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda it: it.url == file.as_uri() or faults.append(it.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def pixel(page, node):
    """Where `node` is in the window."""
    page.locator("canvas").scroll_into_view_if_needed()
    frame = page.locator("canvas").bounding_box()
    x, y = page.evaluate(f"id => {PICTURE}.projection()({PICTURE}.nodes.ids.indexOf(id))", node)
    return frame["x"] + x, frame["y"] + y


def drawn(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def find(page, text):
    page.get_by_label("Find a node").fill(text)
    page.keyboard.press("Enter")


def test_the_policy_names_the_script():
    script = ROOT / "crates/report/src/page/map.js"
    digest = base64.b64encode(hashlib.sha256(script.read_text("utf-8").encode()).digest()).decode()
    assert script.with_suffix(".js.sha256").read_text().strip() == digest, f"write {digest} there"


def test_a_mouse_selects_drags_and_zooms(visit):
    page = visit()
    x, y = pixel(page, "Javert")
    page.mouse.click(x, y)
    expect(page.locator(".card h3")).to_have_text("Javert")
    page.locator(".card .more").click()
    neighbours = page.locator(".card > .links").nth(1).get_by_role("button").all_inner_texts()
    assert sorted(neighbours) == sorted(GRAPH["Javert"])

    x, y = pixel(page, "Javert")
    page.mouse.click(x, y)
    page.mouse.wheel(0, -200)
    page.wait_for_function(f"() => {PICTURE}.zoom > 1")
    assert pixel(page, "Javert") == pytest.approx((x, y), abs=1)
    page.mouse.down()
    page.mouse.move(x + 30, y - 20)
    page.mouse.up()
    assert pixel(page, "Javert") == pytest.approx((x + 30, y - 20), abs=1.5)
    expect(page.locator(".card h3")).to_have_text("Javert")


def test_the_keyboard_reaches_everything(visit):
    page = visit()
    page.locator("canvas").focus()
    page.keyboard.press("n")
    expect(page.locator(".card h3")).to_have_text(max(GRAPH, key=GRAPH.degree))
    page.keyboard.press("+")
    before = pixel(page, "Valjean")
    page.keyboard.press("ArrowRight")
    assert pixel(page, "Valjean")[0] == pytest.approx(before[0] - 50, abs=1)
    page.keyboard.press("Escape")
    expect(page.locator(".card h3")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".card h3")).to_have_count(1)


def test_fingers_select_and_pinch_on_a_phone(visit):
    page = visit(width=375, has_touch=True, is_mobile=True)
    x, y = pixel(page, "Javert")
    page.touchscreen.tap(x, y)
    expect(page.locator(".card h3")).to_have_text("Javert")
    frame = page.locator("canvas").bounding_box()
    x, y = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    touch = page.context.new_cdp_session(page)
    for kind, gap in [("touchStart", 30), ("touchMove", 60), ("touchMove", 90)]:
        fingers = [{"x": x - gap, "y": y}, {"x": x + gap, "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.evaluate(f"{PICTURE}.zoom") == pytest.approx(3, rel=0.05)

    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_nodes_are_found_by_id_or_name_and_stay_text(visit):
    page = visit()
    for text, title in [("eveque", "Évêque (Myriel)"), ("007", "007"), ("<img", MARKUP)]:
        find(page, text)
        expect(page.locator(".card h3")).to_have_text(title)
    expect(page.locator("img")).to_have_count(0)
    find(page, "nobody")
    expect(page.locator(".matches")).to_contain_text("No node")


def test_each_control_changes_the_picture(visit, result):
    page = visit()
    pictures = [drawn(page)]
    page.locator("select.colour").select_option("role")
    roles = [role["name"] for role in result.to_dict()["groups"]["roles"]]
    assert sorted(page.locator(".legend button").all_inner_texts()) == sorted(roles)
    pictures.append(drawn(page))
    page.locator(".legend button").first.click()
    pictures.append(drawn(page))
    page.locator("select.colour").select_option("betweenness")
    pictures.append(drawn(page))
    page.locator("select.view").select_option(index=1)
    pictures.append(drawn(page))
    assert len(set(pictures)) == len(pictures)


def test_without_scripts_and_in_print_the_map_is_a_picture(visit):
    plain, printed = visit(java_script_enabled=False), visit()
    expect(printed.locator(".stills")).to_be_hidden()
    printed.emulate_media(media="print")
    for page in (plain, printed):
        expect(page.locator(".stills svg:visible")).to_have_count(3)
        expect(page.locator("canvas")).to_be_hidden()
    plain.get_by_text("Every method by every feature").click()
    for page in (plain, printed):
        expect(page.get_by_text("What a model can read off each embedding")).to_be_visible()


def test_it_works_in_a_notebook(visit, result):
    page = visit(f"<!doctype html><meta charset=utf-8>{result._repr_html_()}")
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Map").click()
    frame.get_by_label("Find a node").fill("Cosette")
    frame.locator(".matches button").first.click()
    expect(frame.locator(".card h3")).to_have_text("Cosette")
