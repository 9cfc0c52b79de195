import gzip
import io
import textwrap
import zipfile
from contextlib import suppress
from functools import cache

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from dap.errors import DapError
from dap.text.readers import ReadOptions, limits, read_text

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SENTENCES = [
    f"Check that valve {i} is shut before Dr. Moss starts the main pump of the cooling loop." for i in range(90)
]


def segments(path, **options):
    found = []
    read_text([path], ReadOptions(**options), observe=lambda unit, _: found.append(unit.source))
    return found


def saved(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def with_parts(package, change):
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


@cache
def word_file():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Page header"
    document.add_heading("Setting up")
    paragraph = document.add_paragraph("Lift the ")
    paragraph.add_run("pu").bold = True
    paragraph.add_run("mp.\tBolt it\ndown.")
    paragraph.add_run("Hidden remark").font.hidden = True
    paragraph.add_run("Struck out").font.strike = True
    document.add_comment(paragraph.runs[0], "A reviewer's comment")
    document.add_paragraph("pump --start", document.styles.add_style("Source Code", 1))
    cells = document.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "Flow rate", "42"
    box = "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    document.element.body.append(
        parse_xml(f"""<w:p {W} xmlns:mc="urn:mc"><w:r><w:t xml:space="preserve">Use </w:t></w:r>
        <w:del><w:r><w:delText>warm</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>
        <w:ins><w:r><w:t>cold</w:t></w:r></w:ins><w:r><w:instrText>HYPERLINK x</w:instrText></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
        <w:hyperlink><w:r><w:t> water.</w:t></w:r></w:hyperlink></w:p>""")
    )

    def add_footnote(parts):
        parts["word/notes.xml"] = f"<w:footnotes {W}><w:p><w:r><w:t>A footnote.</w:t></w:r></w:p></w:footnotes>"
        link = b'<Relationship Id="n" Type="urn:x/footnotes" Target="notes.xml"/></Relationships>'
        parts["word/_rels/document.xml.rels"] = parts["word/_rels/document.xml.rels"].replace(b"</Relationships>", link)

    return with_parts(saved(document), add_footnote)


@pytest.mark.parametrize("name", ["a.docx", "no suffix"])
def test_word(save, name):
    expected = ["Setting up", "Lift the pump.", "Bolt it down.", "Flow rate", "In a box", "Use cold water."]
    assert segments(save(name, word_file())) == [*expected, "A footnote."]


def test_word_styles_hide_and_protect_text(save):
    document = docx.Document()
    for name, kind in [("Note", 2), ("Aside", 1), ("Do Not Translate", 1), ("tw4winExternal", 2)]:
        base = document.styles.add_style(name, kind)
        base.font.hidden = name in ("Note", "Aside") or None
        document.styles.add_style(f"Heir {len(name)}", kind).base_style = base
    document.add_paragraph("Lift it.").add_run(" Or not.", "Heir 4")
    document.add_paragraph("Unseen. ", "Heir 5").add_run("Seen again.").font.hidden = False
    document.add_paragraph("Legal line", "Heir 16")
    document.add_paragraph().add_run("Screen 4", "Heir 14")
    document.add_paragraph("Start ").add_run("Pumpo", "tw4winExternal")
    cited = document.add_paragraph("Built in 2020.")
    cited.add_run("7").font.superscript = True
    cited.add_run(" It runs.")
    expected = ["Lift it.", "Seen again.", "Start Pumpo", "Built in 2020.7", "It runs."]
    assert segments(save("a.docx", saved(document))) == expected
    document.styles["Normal"].font.hidden = True
    assert segments(save("a.docx", saved(document))) == ["Or not.", "Seen again."]  # two styles that hide cancel out


def test_paragraphs_of_a_document_can_be_kept_whole(save):
    assert segments(save("a.docx", word_file()), split="none")[1] == "Lift the pump. Bolt it down."


def test_an_entity_in_a_document_is_not_expanded(save):
    def declare(parts):
        body = f"<w:document {W}><w:p><w:r><w:t>Plain &e;</w:t></w:r></w:p></w:document>"
        parts["word/document.xml"] = f'<!DOCTYPE d [<!ENTITY e "expanded">]>{body}'

    assert segments(save("a.docx", with_parts(word_file(), declare)))[0] == "Plain"


def test_powerpoint_is_read_in_the_order_shown(save):
    deck = pptx.Presentation()
    last, hidden, first = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text, hidden.shapes.title.text, last.shapes.title.text = "Our\vpumps", "Backup", "Thanks"
    hidden.element.set("show", "0")
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "They last. They are quiet."
    first.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Flow rate"
    (data := CategoryChartData()).categories = ["2030"]
    data.add_series("", [1])
    first.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, data).chart.chart_title.text_frame.text = "Pumps sold"
    first.notes_slide.notes_text_frame.text = "Smile here."
    footer = last.shapes.add_textbox(0, 0, 9, 9)
    footer.text = "Page footer"
    footer.element.find(".//{*}nvPr").append(parse_xml('<ph type="ftr"/>'))
    group = last.shapes.add_group_shape()
    group.shapes.add_textbox(0, 0, 9, 9).text = "Unseen"
    group.element.find(".//{*}cNvPr").set("hidden", "1")
    order = deck.element.find("{*}sldIdLst")
    order.insert(0, order[-1])
    expected = ["Our pumps", "They last.", "They are quiet.", "Flow rate", "Pumps sold", "Smile here.", "Thanks"]
    assert segments(save("a.pptx", saved(deck))) == expected


PAGE = """<!DOCTYPE html><html translate="no"><head><meta charset="%s"><title>Pumps</title>
<style>p { color: red }</style><script>say("<p>Hello</p>")</script></head><body><!-- a comment -->
<p>Lift the <b>pu</b>mp
   out. Run <code>start</code> in the café &amp; <del>wait</del>go.<p hidden>Unseen
<ul><li>One<br>item<li><code>only_code()</code></ul><pre>a = 1</pre><p translate="no">Brand Name</p>
<div>Before<table><tr><td>Flow<td>42</table>after <img alt="A red pump" src="a.png"></div>"""


@pytest.mark.parametrize(("name", "charset"), [("a.html", "utf-8"), ("a.htm", "iso-8859-2"), ("page", "utf-16")])
def test_html(save, name, charset):
    expected = ["Pumps", "Lift the pump out.", "Run start in the café & go.", "One item", "Before", "Flow", "after"]
    assert segments(save(name, (PAGE % charset).encode(charset))) == [*expected, "A red pump"]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<x-app>Press <x-key>Alt</x-key> <x-key>C</x-key> <svg><text>i</text></svg> now.</x-app>",
            ["Press Alt C now."],
        ),
        ("<p><ui-name>Flow</ui-name> is <acronym>OK</acronym>, says <o:name>Al</o:name>.", ["Flow is OK, says Al."]),
        ("<p><x-a>Save</x-a> <x-a>all</x-a> saves.<sup>1</sup>It is safe.", ["Save all saves.1", "It is safe."]),
        ("<x-card><x-title>Pumps</x-title> <x-body>They last</x-body></x-card>", ["Pumps", "They last"]),
        (
            "Press <button>Go</button> now. Sure? <button>Yes</button><button>No</button>",
            ["Press Go now.", "Sure?", "Yes", "No"],
        ),
        ('Go <x-tip style="display: block">A tip</x-tip> on<i style="visibility:hidden">ly</i>', ["Go", "A tip", "on"]),
        ("It was 2020.<sup><a>a</a>, b</sup> It is 5 m<sup>2</sup>. Yes.", ["It was 2020.a, b", "It is 5 m2.", "Yes."]),
    ],
)
def test_what_a_browser_shows_within_a_sentence_stays_in_it(save, page, expected):
    assert segments(save("a.html", page)) == expected


def test_the_links_of_a_menu_are_apart_and_those_of_a_sentence_are_not(save):
    page = "<nav><a>Home</a> <a>Shop</a></nav><div><a>Terms</a><a>Help</a></div><p>See <a>red</a> <a>pumps</a>."
    assert segments(save("a.html", page)) == ["Home", "Shop", "Terms", "Help", "See red pumps."]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('!!! note "Careful"\n    It is hot.', ["Careful", "It is hot."]),
        ("$$\nflow = area\n$$\n\nPay $5 or $6.", ["Pay $5 or $6."]),
        (
            '=== "Mac"\n\n    Open it.\n\n\n    ===+ "New"\n        Tap it.\n\n            code',
            ["Mac", "Open it.", "New", "Tap it."],
        ),
        ('???+ tip inline end "Why"\n    It is hot.\n\n!!! warning\n\n    Stop.', ["Why", "It is hot.", "Stop."]),
        (":::tip[Save **time**]\nUse it\n:::\n::: info Read on\nMore\n:::", ["Save time", "Use it", "Read on", "More"]),
        ("/// tab | Mac\nOpen it\n///\n{% tab title='a' %}\nTap it\n{{< /tab >}}", ["Mac", "Open it", "Tap it"]),
        ("Valve\n:   Stops it.\n\n    It turns.", ["Valve", "Stops it.", "It turns."]),
        (":material-check: [Buy](a){ .md-button }\n\n--8<-- 'a.md'", ["Buy"]),
        ('<Tabs>\n  <TabItem value="a">\n\n    Open it.\n\n  </TabItem>\n</Tabs>', ["Open it."]),
        ("```\nimport A from 'a'\n```\nUse {a b}.\n\n    code", ["Use {a b}."]),
        ("Title\n===\nimport duties apply.", ["Title", "import duties apply."]),
        ("It leaks.[^1] It drips.<sup>b</sup> Stop.\n\n[^1]: 4", ["It leaks.", "It drips.b", "Stop."]),
        ("Type <your-name> in the box.", ["Type in the box."]),
        ("<https://example.com/a>\n\nhelp@example.com\n\nand/or", ["and/or"]),
    ],
)
def test_markdown_as_manuals_are_written(save, content, expected):
    assert segments(save("a.md", content)) == expected


MDX = """---
title: {a}
---
import {
  Chart,
} from './chart'
export function Box({children}) {
  const brace = "}"

  return <b>It's boxed</b>
}

# Your meter {#meter}
import "./a.css"

{/* A note

for editors */}

<Chart data={[{label: 'Not this'}]}
       onPick={(a) => a > 1} title="a > b" {...rest} />
Press <Kbd
  size={2}>Save</Kbd> to keep {user.name}{' '}
and {items.map((item) => <b>{item} too</b>)} in `{a} <B>` now.

<Tabs>
    <TabItem value="a">Open it</TabItem>
    <TabItem value="b">Tap it</TabItem>
    <TabItem value="c">
        - Rinse it

        ```js
        const a = {
        ```
    </TabItem>
</Tabs>

<details><summary>Why</summary>It is <b style={{color: 'red'}}>hot</b>.</details>

<img src={require('./a.png')} alt="A meter" />

<>We
export goods.</>
"""


@pytest.mark.parametrize("name", ["a.mdx", "a.md"])
def test_mdx_is_read_without_its_code(save, name):
    path, places = save(f"in/{name}", MDX), {}
    read_text([path.parent], ReadOptions(), observe=lambda unit, _: places.update({unit.source: unit.place}))
    assert list(places) == [
        *("Your meter", "Press Save to keep {user.name} and {} in {a} <B> now.", "Open it", "Tap it", "Rinse it"),
        *("Why", "It is hot.", "A meter", "We export goods."),
    ]
    assert places["Rinse it"] == "line 30"


@pytest.mark.parametrize("mark", ["- ", "> "])
def test_deep_nesting_is_read_whole_or_refused(save, mark):
    assert segments(save("a.md", f"{mark * limits.NESTING}Deep\n\nAfter")) == ["Deep", "After"]
    with pytest.raises(DapError, match="nested deeper"):
        segments(save("a.md", f"{mark * 3 * limits.NESTING}Deep\n\nAfter"))


MARKDOWN = """---
layout: manual
---
# Setting up {#setup}

Lift the **pump** out of
its [crate](https://example.com/a_b "Crates").[^1] Run `start` ~~twice~~ now.

```sh
pump --start
```

    indented code

- [x] Rinse it &amp; dry it
> A quoted warning.

| Part | Count |
|---|---|
| Hose | 2 |

<div>In <i>HTML</i></div>

<!-- a comment -->

[^1]: A footnote.

[link]: https://example.com
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_markdown(save, end):
    assert segments(save("a.md", MARKDOWN.replace("\n", end))) == [
        *("Setting up", "Lift the pump out of its crate.", "Run start now.", "Rinse it & dry it", "A quoted warning."),
        *("Part", "Count", "Hose", "In HTML", "A footnote."),
    ]


@cache
def printed(columns=1, **options):
    def margins(canvas, layout):
        canvas.drawString(72, 810, "Pump manual")
        canvas.drawString(72, 30, f"Page {layout.page} of many")

    styles, content = getSampleStyleSheet(), io.BytesIO()
    story = [platypus.Paragraph("Setting up", styles["Heading1"])]
    story += [platypus.Paragraph(" ".join(SENTENCES[i : i + 9]), styles["BodyText"]) for i in range(0, 90, 9)]
    story += [platypus.Preformatted("pump --start", styles["Code"])]
    story += [platypus.Paragraph(item, styles["BodyText"], bulletText="•") for item in ("rinse it", "dry it")]
    story += [platypus.Table([["Spare part", "Price"], ["Hose", "On request"]], colWidths=100)]
    frames = [platypus.Frame(50 + 500 / columns * i, 120, 500 / columns, 400) for i in range(columns)]
    pages = [platypus.PageTemplate(frames=frames, onPage=margins)]
    platypus.BaseDocTemplate(content, pageTemplates=pages, **options).build(story)
    return content.getvalue()


@pytest.mark.parametrize(("name", "columns"), [("a.pdf", 1), ("no suffix", 2), ("a.pdf.gz", 1)])
def test_pdf_lines_are_joined_across_columns_and_pages(save, name, columns):
    content = gzip.compress(printed(columns)) if name.endswith("gz") else printed(columns)
    rest = ["rinse it", "dry it", "Spare part", "Price", "Hose", "On request"]
    assert segments(save(name, content)) == ["Setting up", *SENTENCES, *rest]


def drawn(*pages):
    content = io.BytesIO()
    canvas = Canvas(content)
    for lines in pages:
        if not lines:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0)
        for i, line in enumerate(lines):
            canvas.drawString(72, 700 - 14 * i, line)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


@pytest.mark.parametrize(("columns", "pitch", "offset"), [(2, 260, 0), (3, 170, 0), (3, 170, 5), (2, 190, 0)])
def test_pdf_columns_that_are_drawn_row_by_row_are_read_downwards(save, columns, pitch, offset):
    canvas, top, expected = Canvas(content := io.BytesIO()), 730, []
    wide = "A heading that runs right across the page, over all of its columns"
    for heading, sentences in [(wide, SENTENCES[:7]), ("Short one", SENTENCES[7:14])]:
        canvas.setFont("Helvetica", 14)
        canvas.drawString(40, top, heading)
        canvas.setFont("Helvetica", 10)
        lines = simpleSplit(" ".join(sentences), "Helvetica", 10, pitch - 10)
        height = -(-len(lines) // columns)
        for row in range(height):
            for column, line in enumerate(lines[row::height]):
                canvas.drawString(40 + pitch * column, top - 24 - 12 * row - offset * (column % 2), line)
        top -= 50 + 12 * height
        expected += [heading, *sentences]
    table = ["Spare parts for the main pump", "Sent within three working days", "Hoses for the cooling loop"]
    table += ["Sent on request by our dealers"]
    for at, cell in enumerate(table):
        canvas.drawString(40 + 300 * (at % 2), top - 40 - 12 * (at // 2), cell)
    canvas.save()
    assert segments(save("a.pdf", content.getvalue())) == [*expected, *table]


def test_a_raised_number_in_a_pdf_joins_no_sentences(save):
    text = "The pump is old.<super>1</super> So is the hose on it.<super>12,13</super> Both leak"
    text += " since 2020.<super>4</super> Ask for part 7.5 Basic."
    story = [platypus.Paragraph(text, getSampleStyleSheet()["BodyText"])]
    platypus.SimpleDocTemplate(content := io.BytesIO()).build(story)
    expected = ["The pump is old.1", "So is the hose on it.12,13", "Both leak since 2020.4", "Ask for part 7.5 Basic."]
    assert segments(save("a.pdf", content.getvalue())) == expected


def test_pdf_hyphens_at_line_ends(save):
    lines = ["A self-test runs after the instal-", "lation, and another self-", "test runs at night."]
    expected = "A self-test runs after the installation, and another self-test runs at night."
    assert segments(save("a.pdf", drawn(lines))) == [expected]


def test_scanned_pages_are_named_as_such(save):
    with pytest.raises(DapError, match=r"scan\.pdf is a file of scanned pages.*OCR"):
        segments(save("in/scan.pdf", drawn([])))
    text = read_text([save("in/mixed.pdf", drawn(["Some text."], [])).parent], ReadOptions())
    assert text.untranslated == ["Some text."]
    assert [("mixed.pdf" in line, "scan.pdf" in line) for line in text.warnings] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: printed(encrypt="secret"), "encrypted"),
        ("a.pdf", lambda: printed()[:900], "damaged"),
        ("a.docx", lambda: word_file()[:900], "damaged"),
        ("a.docx", lambda: with_parts(word_file(), lambda parts: parts.pop("word/document.xml")), "damaged"),
        ("a.pptx", lambda: b"Just text", "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "password"),
    ],
)
def test_unreadable_documents_are_named(save, name, content, cause):
    with pytest.raises(DapError, match=f"{name} .*{cause}"):
        segments(save(name, content()))


@pytest.mark.parametrize(("name", "limit"), [("a.md", "IN_MEMORY_BYTES"), ("a.pdf", "PDF_PAGES")])
def test_limits(save, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(DapError, match="over the limit"):
        segments(save(name, printed() if name == "a.pdf" else MARKDOWN))


@settings(max_examples=60)
@given(st.sampled_from(["docx", "pdf", "html", "md"]), st.floats(0, 1), st.binary(max_size=4))
def test_a_damaged_document_is_read_or_refused_but_never_crashes(tmp_path_factory, suffix, where, junk):
    content = {"docx": word_file(), "pdf": printed(), "html": PAGE.encode(), "md": MARKDOWN.encode()}[suffix]
    path, start = tmp_path_factory.getbasetemp() / f"damaged.{suffix}", int(where * len(content))
    path.write_bytes(content[:start] + junk + content[start + 3 :])
    with suppress(DapError):
        assert all(segments(path))


PARAGRAPHS = [" ".join(SENTENCES[i : i + 3]) for i in range(0, 12, 3)]


@pytest.mark.parametrize("wrap", [str, lambda text: textwrap.fill(text, 72) + "\n"], ids=["long lines", "wrapped"])
def test_plain_paragraphs_are_split_with_a_message(save, wrap):
    content = "\n".join(["Setting up", *map(wrap, PARAGRAPHS)])
    text = read_text([save("a.txt", content)], ReadOptions())
    assert text.untranslated == ["Setting up", *SENTENCES[:12]]
    assert "⟦split=none⟧" in text.warnings[0]
    assert segments(save("a.txt", content), split="none") == list(filter(None, content.splitlines()))


def test_a_segment_on_each_line_is_split_only_on_request(save):
    lines = [*SENTENCES[:9], PARAGRAPHS[3], "Thanks. Bye."]
    path = save("a.txt", "\n".join(lines))
    assert (segments(path), read_text([path], ReadOptions()).warnings) == (lines, [])
    assert segments(path, split="sentences") == [*SENTENCES[:12], "Thanks.", "Bye."]


def test_bilingual_and_aligned_files_are_never_split(save):
    options = ReadOptions(split="sentences")
    assert read_text([save("a.tsv", "\n".join(PARAGRAPHS))], options).untranslated == PARAGRAPHS
    text = read_text([save("a.en", "\n".join(PARAGRAPHS))], options, save("a.de", "A\nB\nC\nD"))
    assert list(text.translated) == PARAGRAPHS


def test_a_scanners_stamp_is_no_text_layer(save):
    canvas = Canvas(content := io.BytesIO())
    for _ in range(2):
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0)
        canvas.drawString(400, 20, "Scanned by the front desk")
        canvas.showPage()
    canvas.save()
    with pytest.raises(DapError, match="of scanned pages"):
        segments(save("a.pdf", content.getvalue()))
