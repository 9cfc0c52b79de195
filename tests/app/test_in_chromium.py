import tomllib
from pathlib import Path

import openpyxl
import toy_text
import vendor
from playwright.sync_api import expect

PATIENCE = 60_000  # milliseconds


def downloaded(page, link, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_from_the_demo_and_a_folder_of_text_to_a_proven_gain(serve, browser, tmp_path):
    _, link = serve()
    page = browser.new_page(viewport={"width": 768, "height": 1024})
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(link) or faults.append(request.url))

    def go(screen):
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        page.get_by_role("navigation").get_by_role("link", name=screen).click()

    page.goto(link)
    page.get_by_role("button", name="Try the demo").click()
    dot = page.locator("[id^=chart-curve] .point").nth(2)
    dot.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("1,000 segments")
    expect(page.locator(".hovertext")).to_contain_text("Cost")
    go("Start")
    page.get_by_role("button", name="Clear the demo").click()
    expect(page.get_by_role("heading", name="Start your project")).to_be_visible()

    page.get_by_label("Engine", exact=True).fill("acme")
    page.keyboard.press("Enter")
    (text := tmp_path / "manual.txt").write_text("\n".join(toy_text.sources(900)))
    page.get_by_label("Domain").fill("manuals")
    page.get_by_label("Drop documents here").set_input_files(text)
    expect(page.locator("#documents")).to_contain_text("900 segments")

    go("Answer")
    page.get_by_label("Budget example", exact=True).fill("500")
    page.keyboard.press("Tab")
    expect(page.locator(".headline")).to_contain_text("for 499.")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".headline")).to_contain_text("for 599.")
    expect(page.get_by_label("Budget, slider")).to_be_focused()
    assert tomllib.loads((tmp_path / "served" / "plan.toml").read_text())["budget"] == 600

    page.get_by_role("link", name="Review the order").click()
    page.get_by_role("button", name="Confirm the order for 599.").dblclick()
    for name in ("manuals.en-de.1.xlf", "manuals.en-de.1.test.xlf"):
        vendor.give_back(downloaded(page, name, tmp_path), tmp_path / "back")
    batch = tmp_path / "back" / "manuals.en-de.1.xlf"
    french = "Le fermier voit la maison quand il pleut, avec beaucoup de soin et de patience."
    third = vendor.translate(vendor.sources(batch)[2])
    batch.write_text(batch.read_text("utf-8").replace(f">{third}<", f">{french}<"), "utf-8")
    page.get_by_label("Drop the translated files").set_input_files(list(batch.parent.iterdir()))
    expect(page.get_by_role("region", name="Faulty translations")).to_contain_text("unit 3")
    page.reload()
    expect(page.locator(".order")).to_contain_text("1 still out")

    go("Results")
    page.get_by_role("button", name="Write the training files").click()
    sources = downloaded(page, "source.txt", tmp_path).read_text("utf-8").splitlines()
    assert not set(sources) & set(
        downloaded(page, "train.tsv", tmp_path).read_text("utf-8").replace("\t", "\n").split("\n")
    )
    for side, share in (("Before", 0.5), ("After", 0.25)):
        Path(tmp_path, f"{side}.txt").write_text(
            "\n".join(toy_text.flawed(map(vendor.translate, sources), share)), "utf-8"
        )
        page.get_by_label(f"{side} adapting").set_input_files(tmp_path / f"{side}.txt")
    page.get_by_role("button", name="Prove the gain").click()
    expect(page.locator("#statement")).to_contain_text("deploy")
    assert "more than chance" in downloaded(page, "Download the proof", tmp_path).read_text("utf-8")
    assert "dap plan" not in downloaded(page, "Download the page", tmp_path).read_text("utf-8")
    statement = openpyxl.load_workbook(downloaded(page, "Download the workbook", tmp_path)).active
    assert 599 < statement["E2"].value <= 600
    assert faults == []
