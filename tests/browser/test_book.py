"""The web book in Chromium, with every request for anything outside the site blocked."""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from pcalab.exercises import Choice
from tests.book.built_site import CHAPTER_NAMES, build_site, get_exercises  # noqa: F401

AXE_PATH = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PROJECTION_PAGE = "02_projection_onto_lines"
PHONE_OPTIONS = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
PAGE_BYTE_LIMIT = 3_000_000
TIMEOUT_MS = 120_000
# Resolves after the renderer's next animation frame.
READ_SCENE_SCRIPT = """async widget => {
    await new Promise(requestAnimationFrame);
    const canvases = [...widget.querySelectorAll(".pcalab-columns canvas")];
    let hash = 0;
    for (const canvas of canvases) {
        const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        for (const pixel of new Uint32Array(data.buffer)) hash = (31 * hash + pixel) | 0;
    }
    return hash;
}"""


@pytest.fixture
def open_page(browser, site):
    """Return a function that opens a page. Teardown fails on an error or an outside request."""
    contexts, errors = [], []

    def block_request(route):
        errors.append(f"Outside request: {route.request.url}")
        route.abort()

    def record_message(message):
        if message.type == "error":
            errors.append(f"{message.text} {message.location['url']}")

    def open_page(name, fragment="", base_url="", **options):
        base_url = base_url or site.as_uri()
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        contexts[-1].route(lambda url: not url.startswith(f"{base_url}/"), block_request)
        page = contexts[-1].new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", record_message)
        page.goto(f"{base_url}/{name}.html{fragment}")
        return page

    open_page.errors = errors
    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@contextmanager
def expect_redraw(widget):
    """Wait until the widget's pixels differ from those on entry, and no overlay covers them."""
    widget.locator(".pcalab-columns canvas").first.wait_for()
    widget.evaluate(READ_SCENE_SCRIPT)  # The first draw follows a resize observation.
    initial_hash = widget.evaluate(READ_SCENE_SCRIPT)
    yield
    for _ in range(600):
        if widget.evaluate(READ_SCENE_SCRIPT) != initial_hash:
            break
    else:
        pytest.fail(f"{widget.get_attribute('id')} was not redrawn.")
    expect(widget.locator(".pcalab-overlay")).to_be_hidden()


def get_readout(widget, name):
    return widget.locator(".pcalab-readouts > span", has_text=name).locator("b").first


def submit_answer(form, answer):
    if isinstance(answer, str):
        form.locator(f"[value={answer}]").check()
    else:
        form.get_by_role("spinbutton").fill(str(answer))
    form.get_by_role("button", name="Check").click()


def press_tab_until_focused(locator):
    for _ in range(300):
        locator.page.keyboard.press("Tab")
        if locator.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"The Tab key does not reach {locator}.")


@pytest.mark.parametrize("name", ["index", *CHAPTER_NAMES])
def test_every_control_redraws_its_widget(open_page, name):
    page = open_page(name)
    for widget in page.locator(".pcalab-widget").all():
        controls = widget.locator("[data-role]:enabled").all()
        assert controls
        for control in controls:
            # Use interior slider values: at an endpoint, another control may have no effect.
            index = control.evaluate("input => input.selectedIndex ?? +input.value")
            value_count = int(control.get_attribute("data-count"))
            with expect_redraw(widget):
                if control.get_attribute("type") == "checkbox":
                    control.press("Space")
                elif control.get_attribute("type") == "range":
                    control.fill(str(value_count // 3 + (index == value_count // 3)))
                else:
                    control.select_option(index=value_count - 1 - (index == value_count - 1))


@pytest.mark.parametrize("name", CHAPTER_NAMES)
def test_every_question_gives_the_checkers_replies(open_page, name):
    page = open_page(name)
    forms = page.locator(".pcalab-question").all()
    for form in forms:
        exercise = get_exercises(name)[form.get_attribute("data-name")]
        reply = form.get_by_role("status")
        expect(reply).to_be_empty()
        if isinstance(exercise.comparator, Choice):
            wrong_answers = [mistake.value for mistake in exercise.mistakes]
        else:
            wrong_answers = [
                -0.37,
                *(mistake.value for mistake in exercise.mistakes if type(mistake.value) is int),
            ]
        namespace = {}
        exec(exercise.solution_code, namespace)
        for answer in [*wrong_answers, namespace[exercise.name]]:
            submit_answer(form, answer)
            message = exercise.evaluate_answer(answer).build_message()
            expect(reply).to_contain_text(f"{message.heading} {message.text}".replace("`", ""))
            has_collapsed_solution = reply.locator("details:not([open])").count() == 1
            assert has_collapsed_solution == (answer in wrong_answers)
        expect(reply).to_contain_text("Correct.")
    tally = page.locator(".pcalab-tally").first
    expect(tally).to_have_text(f"{len(forms)} of {len(get_exercises(name))}")


def test_combination_of_controls_selects_the_scene_that_python_builds(open_page):
    from pcalab.scenes.lessons.scree_of_blocks import create_spec

    spec = create_spec()
    widget = open_page("08_many_dimensions").locator("#widget-scree_of_blocks")
    values = {}
    for (name, control), index in zip(spec.controls.items(), [3, 11, 1], strict=True):
        values[name] = control.values[index]
        element = widget.get_by_label(control.label).and_(widget.locator("[data-role]"))
        element.check() if values[name] is True else element.select_option(index=index)
    for name, expected in spec.build_scene(**spec.defaults | values).readouts.items():
        expect(get_readout(widget, name)).to_have_text(expected)


def test_progress_persists_after_reload_and_appears_on_the_landing_page(open_page, site):
    page = open_page(PROJECTION_PAGE)
    submit_answer(page.locator("#exercise-best_angle"), 45)
    submit_answer(page.locator("#exercise-parallel_line"), "a")
    page.locator("#exercise-share_lost").get_by_role("checkbox").check()
    page.reload()
    expect(page.locator("#exercise-best_angle")).to_contain_text("Correct.")
    expect(page.locator("#exercise-parallel_line [value=a]")).to_be_checked()
    page.goto((site / "index.html").as_uri())
    statuses = page.locator("[data-status]").evaluate_all("all => all.map(a => a.dataset.status)")
    assert Counter(statuses) == {"done": 2, "not right yet": 1, "to do": len(statuses) - 3}
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear progress").click()
    expect(page.locator("[data-status='to do']")).to_have_count(len(statuses))


def test_keyboard_alone_operates_a_question_a_widget_and_full_screen(open_page):
    page = open_page(PROJECTION_PAGE)
    form, widget = page.locator("#exercise-parallel_line"), page.locator("#widget-projection")
    press_tab_until_focused(form.get_by_role("radio").first)
    for key in ["ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(form).to_contain_text("Correct.")
    press_tab_until_focused(form.get_by_text("Hint 1 of 2"))
    page.keyboard.press("Enter")
    expect(form.get_by_text("Picture the shadow")).to_be_visible()
    expect(form.get_by_text("Each point still drops")).to_be_hidden()
    press_tab_until_focused(widget.get_by_role("slider"))
    for _ in range(45):
        page.keyboard.press("ArrowRight")
    expect(get_readout(widget, "Variance along")).to_have_text("1.806")  # From R's prcomp.
    press_tab_until_focused(widget.get_by_role("button", name="Full screen"))
    page.keyboard.press("Enter")
    expect(widget.get_by_role("dialog").get_by_role("slider")).to_be_focused()
    page.keyboard.press("Escape")
    expect(widget.get_by_role("button", name="Full screen", exact=True)).to_be_focused()


def test_widget_has_a_link_and_fills_the_screen_with_large_text(open_page):
    viewport = {"width": 1920, "height": 1080}
    page = open_page(PROJECTION_PAGE, "#widget-projection-3", viewport=viewport)
    widget = page.locator("#widget-projection-3")
    expect(widget.locator("canvas").first).to_be_in_viewport(ratio=0.9)
    expect(widget.get_by_role("link")).to_have_attribute("href", "#widget-projection-3")
    text_height = get_readout(widget, "Angle").bounding_box()["height"]
    with expect_redraw(widget):
        widget.get_by_role("button", name="Full screen").click()
    assert page.evaluate("document.fullscreenElement !== null")
    assert get_readout(widget, "Angle").bounding_box()["height"] > 1.6 * text_height
    expect(widget.get_by_role("button", name="Leave full screen")).to_be_in_viewport(ratio=0.9)
    canvas = widget.locator("canvas").first
    bounds = canvas.bounding_box()
    assert canvas.evaluate("canvas => canvas.height") == pytest.approx(bounds["height"], abs=3)
    page.mouse.click(bounds["x"] + bounds["width"] / 2, bounds["y"] + 30)
    assert 70 < int(widget.get_by_role("slider").input_value()) < 110


def test_touch_drags_the_line_and_answers_a_question(open_page):
    page = open_page(PROJECTION_PAGE, "#widget-projection", **PHONE_OPTIONS)
    widget = page.locator("#widget-projection")
    canvas = widget.locator("canvas").first
    canvas.hover()  # Waits until the scrolling has stopped.
    bounds, devtools = canvas.bounding_box(), page.context.new_cdp_session(page)
    for kind, x, y in [("touchStart", 0.9, 0.5), ("touchMove", 0.8, 0.3), ("touchMove", 0.55, 0.1)]:
        point = {"x": bounds["x"] + x * bounds["width"], "y": bounds["y"] + y * bounds["height"]}
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    # A moving release starts a fling, during which Chromium suppresses the next tap's click.
    page.wait_for_timeout(300)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert 70 < int(widget.get_by_role("slider").input_value()) < 110
    form = page.locator("#exercise-parallel_line")
    form.get_by_text("It stays the same.").tap()
    form.get_by_role("button").tap()
    expect(form).to_contain_text("Correct.")
    page.locator("button.primary-toggle:visible").tap()
    page.get_by_role("dialog").get_by_role("link", name="Glossary").tap()
    expect(page.get_by_role("cell", name="Eigenvalue", exact=True)).to_be_visible()


def test_theme_change_redraws_the_widget(open_page):
    page = open_page("index", color_scheme="light")
    with expect_redraw(page.locator(".pcalab-widget")):
        page.emulate_media(color_scheme="dark")


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE_OPTIONS}]
)
def test_every_page_fits_the_window_and_passes_axe(open_page, site, options):
    if not AXE_PATH.is_file():
        pytest.skip("needs axe-core: run `npm ci`")
    page, violations = open_page("index", **options), []
    for path in sorted(site.glob("*.html")):
        page.goto(path.as_uri())
        page.evaluate(
            "for (const details of document.querySelectorAll('article details')) details.open = 1"
        )
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            violations.append(f"{path.name} scrolls horizontally")
        # The theme makes scrollable blocks focusable on load and, debounced, on resize.
        page.evaluate("dispatchEvent(new Event('load'))")
        page.add_script_tag(path=AXE_PATH)
        results = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        violations += [
            f"{path.name}: {rule['id']}: {rule['nodes'][0]['html'][:150]}"
            for rule in results["violations"]
            if rule["impact"] in ("serious", "critical")
        ]
    assert not violations, "\n".join(violations)


def test_search_finds_a_chapter_and_a_function(open_page):
    page = open_page("search", "?q=combat")
    results = page.locator("#search-results")
    expect(results.locator("a[href^='06_ibd_batch_effects']").first).to_be_visible()
    expect(results.get_by_role("link", name="pcalab.combat")).to_be_visible()


def test_each_chapter_loads_under_the_byte_limit(open_page, site):
    page = open_page("index")
    for name in CHAPTER_NAMES:
        urls = set()
        page.on("request", lambda request, urls=urls: urls.add(request.url.partition("?")[0]))
        page.goto((site / f"{name}.html").as_uri())
        assert 0 < sum(Path.from_uri(url).stat().st_size for url in urls) < PAGE_BYTE_LIMIT, name


def test_static_host_serves_a_subdirectory_and_a_failed_load_is_retried(open_page, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            base_url = f"http://127.0.0.1:{server.server_port}/{site.name}"
            page = open_page("05_athletes", base_url=base_url)
            widget = page.locator("#widget-circle")
            assert not open_page.errors
            page.route("**/widgets/**", lambda route: route.abort())
            widget.get_by_role("checkbox").first.check()
            expect(widget.get_by_role("alert")).to_contain_text("did not load")
            page.unroute("**/widgets/**")
            with expect_redraw(widget):
                widget.get_by_role("checkbox").last.check()
            open_page.errors[:] = [text for text in open_page.errors if "/widgets/" not in text]
        finally:
            server.shutdown()
