import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import toy_text
from matplotlib.image import imread

MARKUP = "<img src=x onerror=\"document.title='ran'\"> </li><script>document.title='ran'</script> {{ 7*7 }} $x^$"
QUESTION = "--rate 0.12 --budget 5000 --words-per-year 9000000 --observed 0=52 --fixed-cost 900"


@pytest.fixture
def forecast(dap, no_model):
    Path("r&d.txt").write_text("\n".join(f"{segment} {MARKUP} {'long' * 40}" for segment in toy_text.sources(300)))
    return lambda flags: dap(f"forecast r&d.txt {no_model} {QUESTION} --split none {flags}")


def test_a_plot_is_a_png_or_an_svg(forecast):
    assert forecast("--plot curve.png").status == forecast("--plot out/curve.SVG").status == 0
    assert imread("curve.png").std() > 0.05
    assert ElementTree.parse("out/curve.SVG").getroot().tag.endswith("svg")


def test_an_engines_name_is_no_formula(dap):
    Path("in.txt").write_text("\n".join(toy_text.sources(300)))
    assert dap(r"forecast in.txt --pair en-de --engine 'a $\x$' --rate 0.1 --report r.html --plot r.png").status == 0


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_stands_alone_fits_the_screen_and_keeps_text_as_text(forecast, browser, width):
    answer = forecast("--report plan.html --json").json
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := Path("plan.html").resolve().as_uri())

    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.title() == "Translation plan for r&d.txt"
    assert " ".join(page.locator(".answer").all_inner_texts()) == answer["answer"]
    chosen, tiles = answer["recommendation"], [each.split()[0] for each in page.locator("dd").all_inner_texts()]
    assert tiles[:3] == [
        f"{chosen['total_cost']:,.2f}",
        f"{chosen['payback']['cost']:,.2f}",
        f"{chosen['schedule'][0]['gain']:+.1f}",
    ]
    assert not re.search(r"\bdap [a-z]+ |--[a-z]|⟦", page.inner_text("main"))
    assert "invented/model" in page.inner_text("#answer") and "52.0 at 0" in page.inner_text("#basis")
    assert page.locator("#curve tbody tr").count() == len(answer["curve"]) + len(chosen["schedule"])
    assert page.locator("#similar tbody tr").count() == 3
    assert "no other system" in page.inner_text("#assumptions")
    assert MARKUP in page.locator("#hardest li").first.inner_text()
    assert (page.locator("script").count(), page.locator("img").count()) == (0, 2)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.eval_on_selector("#curve img", "img => img.naturalWidth / img.naturalHeight > 1") == (width > 640)
