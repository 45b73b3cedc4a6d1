"""The built site's files: completeness, links, and what they must not contain."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import jupytext
import pytest
from bs4 import BeautifulSoup

import pcalab as lab
from pcalab.toc import load_chapters
from tests.book.built_site import get_exercises

for_each_chapter = pytest.mark.parametrize(
    "chapter", load_chapters(), ids=lambda chapter: chapter.name
)


@cache
def parse_page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@for_each_chapter
def test_chapter_has_its_widgets_exercises_and_text_alternatives(site, chapter):
    page = parse_page(site / f"{chapter.name}.html")
    cells = [cell for cell in jupytext.read(chapter.script_path).cells if cell.cell_type == "code"]
    calls = [cell for cell in cells if re.search(r"lab\.(widgets\.\w+|explore)\(", cell.source)]
    assert len(page.select(".pcalab-widget")) == len(calls)
    names = [element["data-name"] for element in page.select(".pcalab-question, .pcalab-exercise")]
    assert names == list(get_exercises(chapter.name))
    alt_texts = {image["alt"] for image in page.select(".cell_output img")}
    assert alt_texts == {cell.metadata.alt for cell in cells if "alt" in cell.metadata}
    assert chapter.notebook_path.name in page.select_one(".pcalab-usage").text


@for_each_chapter
def test_answers_and_hints_are_collapsed(site, chapter):
    page = BeautifulSoup(str(parse_page(site / f"{chapter.name}.html").article), "html.parser")
    exercises = get_exercises(chapter.name)
    for element in page.select(".pcalab-exercise"):
        solution = element.select_one(".pcalab-solution pre").text.strip()
        assert solution == exercises[element["data-name"]].solution_code
    for element in page.select("details:not([open]), script"):
        element.extract()
    assert not page.select(".pcalab-note, .pcalab-exercise .cell_output, [type=radio][checked]")
    for element in page.select(".pcalab-exercise, .pcalab-question"):
        assert exercises[element["data-name"]].solution_code not in element.text


@for_each_chapter
def test_chapter_omits_jupyterlab_keys_and_menus(site, chapter):
    text = parse_page(site / f"{chapter.name}.html").article.text
    assert not re.findall(r"Shift\+Enter|Ctrl\+S|Double-click|Kernel ▸", text)


def test_links_and_assets_resolve_inside_the_site(site):
    for path in site.glob("*.html"):
        for element in parse_page(path).select("[href], [src]"):
            url = urlsplit(element.get("href") or element.get("src", ""))
            if url.scheme or url.netloc:
                assert element.name == "a", f"{path.name}: {element}"
                continue
            target = site / unquote(url.path) if url.path else path
            assert not url.path.startswith("/") and target.is_file(), f"{path.name}: {element}"
            if url.fragment:
                assert url.fragment in list_ids(target), f"{path.name}: {element}"


@cache
def list_ids(path):
    return {element["id"] for element in parse_page(path).select("[id]")}


def test_api_reference_has_every_public_function(site):
    ids = set().union(*map(list_ids, site.glob("api-*.html")))
    for module in (lab, lab.datasets, lab.exercises, lab.plots, lab.widgets):
        names = [name for name in module.__all__ if callable(getattr(module, name))]
        assert {f"{module.__name__}.{name}" for name in names} <= ids
    assert "Parameters" in parse_page(site / "api-pcalab.html").find(id="pcalab.pca").parent.text


def test_formulas_are_mathml(site):
    article = parse_page(site / "01_variance_and_covariance.html").article
    assert "sum of squared deviations" in " ".join(article.select_one("math mfrac").text.split())
    for path in site.glob("*.html"):
        assert not [math for math in parse_page(path).select("math") if "\\" in math.text], path


def test_offline_build_labels_simulated_data_and_contains_no_data_file_or_source(site):
    outputs = parse_page(site / "06_ibd_batch_effects.html").select(".cell_output")
    assert "SIMULATED DATA" in outputs[0].text
    assert not {path.suffix for path in site.rglob("*")} & {".rds", ".npz", ".ipynb", ".py"}


def test_reduced_widgets_display_a_notice(site):
    def get_note(page_name, widget_name):
        page = parse_page(site / f"{page_name}.html")
        return page.select_one(f"#widget-{widget_name} .pcalab-reduction")

    assert "cannot be dragged" in get_note("01_variance_and_covariance", "covariance").text
    assert re.search(r"“Colour” has \d+ of its", get_note("11_your_own_data", "explore").text)
    assert get_note("05_athletes", "circle") is None
