import random

import pytest
import toy_text

from dap.errors import DapError
from dap.text.checks.failures import Cause
from dap.text.checks.outputs import Origin, check_new_output, check_output
from dap.text.languages import Pair

SOURCES, REFERENCES = map(list, zip(*toy_text.pairs(90), strict=True))
OUTPUTS = [" ".join(each.split()[:1] + each.split()[2:]) for each in REFERENCES]
FRENCH = [
    f"{subject} {deed} {when}."
    for subject in ("Le vieux jardinier", "Notre voisine", "Une équipe de chercheurs")
    for deed in ("a fermé toutes les fenêtres", "nettoie la cuisine", "cherche les clés de la voiture")
    for when in ("avant la nuit", "chaque dimanche matin", "depuis quelques heures", "sans aucune aide")
]


def check(outputs, origin=Origin.FILE, references=REFERENCES, sources=SOURCES, **more):
    return check_output(outputs, references, sources, name="out.txt", origin=origin, **more)


def every_third(instead):
    return [instead(row) if row % 3 == 0 else text for row, text in enumerate(OUTPUTS)]


@pytest.mark.parametrize("sources", [SOURCES, None])
def test_a_sound_output_passes_as_it_is(sources):
    checked = check(OUTPUTS, sources=sources)
    assert checked.texts == OUTPUTS
    assert checked.warnings == []


@pytest.mark.parametrize(
    "form",
    [
        "Here is the German translation:\n\n{}",
        "Sure! Here it is:\\n{}",
        "**Übersetzung:** {}",
        "{}\n\nNote: I kept the names of products in English.",
        "{} (Anmerkung: Die Anrede ist förmlich.)",
        '"{}"',
        "„{}“",
        "```text\n{}\n```",
        "<think>German, then.</think>\n\n{}",
        "<|channel>thought\nGerman, then.<channel|>{}",
        '<think>So: German.</think>Translation: "{}"\n\nNote: formal.',
    ],
)
def test_a_wrapped_translation_is_the_bare_one_from_a_file_and_from_an_endpoint(form):
    replies = every_third(lambda row: form.format(OUTPUTS[row]))
    assert check(replies, Origin.ENDPOINT).texts == OUTPUTS
    assert check([" ".join(reply.split()) for reply in replies], sources=None).texts == OUTPUTS


def test_a_source_that_is_repeated_before_its_translation_is_taken_off():
    assert check(every_third(lambda row: f"{SOURCES[row]} -> {OUTPUTS[row]}")).texts == OUTPUTS


def test_what_the_segment_itself_has_is_no_wrapping():
    references = [
        "Übersetzung: fertig",
        "Stopp. Hinweis: Es ist heiß.",
        "„Ja“",
        "**Fett**",
        "Das Element </think> endet",
    ]
    outputs = [
        "Übersetzung: bereit",
        "Halt. Hinweis: Es ist sehr heiß.",
        '"Jawohl"',
        "**Dick**",
        "Das Tag </think> endet",
    ]
    assert check(outputs * 3, Origin.ENDPOINT, references * 3, None).texts == outputs * 3


@pytest.mark.parametrize("origin", [Origin.FILE, Origin.ENDPOINT])
@pytest.mark.parametrize(
    ("instead", "cause"),
    [
        (lambda row: None, Cause.NO_REPLY),
        (lambda row: " ", Cause.EMPTY),
        (lambda row: "<think>The user wants", Cause.THINKING),
        (lambda row: "quota exceeded", Cause.MESSAGE),
        (lambda row: f"Dienst nicht verfügbar (Anfrage a{row}f)", Cause.MESSAGE),
        (lambda row: SOURCES[row], Cause.ECHO),
        (lambda row: FRENCH[row // 3], Cause.LANGUAGE),
        (lambda row: f"{OUTPUTS[row]} Grüße".encode().decode("cp1252"), Cause.GARBLED),
    ],
)
def test_a_segment_without_a_translation_is_left_out_with_its_cause(origin, instead, cause):
    checked = check(every_third(instead), origin)
    assert checked.texts == every_third(lambda row: None)
    assert checked.causes == dict.fromkeys(range(0, 90, 3), cause)
    assert f"30 {cause} (first at segment 1)" in checked.warnings[-1]


def test_a_model_that_dap_ran_keeps_its_mistakes():
    outputs = every_third(lambda row: SOURCES[row] if row % 2 else "")
    assert check(outputs, Origin.MODEL).texts == outputs


@pytest.mark.parametrize("sources", [SOURCES, None])
@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([*OUTPUTS[:40], *OUTPUTS[41:], ""], r"out.txt looks shifted up by 1 row .* segment 4\d"),
        (random.Random(0).sample(OUTPUTS, 90), "out.txt looks (out of order|unrelated)"),
        (REFERENCES, "90 of 90 segments are the same"),
        (OUTPUTS[:40] + [""] * 50, r"50 empty \(first at segment 41\)"),
        ((FRENCH * 3)[:90], "French|another language"),
    ],
)
def test_an_output_that_is_broken_as_a_whole_is_refused(outputs, message, sources):
    with pytest.raises(DapError, match=message):
        check(outputs, sources=sources)


@pytest.mark.parametrize("origin", Origin)
def test_an_output_with_nothing_in_the_references_script_is_refused(origin):
    references = [f"{number}번 문을 닫으세요." for number in range(90)]
    with pytest.raises(DapError, match=r"Hangul|no translation to score"):
        check(["."] * 90, origin, references)


@pytest.mark.parametrize(
    ("pair", "source", "reply", "cause"),
    [
        ("de-en", "Kontingent überschritten", "Quota exceeded", None),
        ("de-en", "Prüfen Sie den Druck einmal in der Woche am kalten Reifen.", "Quota exceeded", Cause.MESSAGE),
        ("en-de", "Zero", "Null", None),
        ("en-de", "Open the file", "Quota exceeded", Cause.MESSAGE),
        ("en-de", "Acme Visual Studio Professional for Teams", "Acme Visual Studio Professional for Teams", None),
        ("en-de", "Check the pressure once a week.", "Check the pressure once a week.", Cause.ECHO),
        ("en_us-en_gb", "Check the pressure once a week.", "Check the pressure once a week.", None),
    ],
)
def test_without_a_reference_only_what_cannot_be_a_translation_fails(pair, source, reply, cause):
    assert check_new_output([reply], [source], Pair(*pair.split("-")), "the replies").causes.get(0) is cause


def test_without_references_one_reply_to_unlike_sources_is_a_stock_reply():
    sources = ["Open the file.", "Mind the valve!", "Tyres wear quickly.", "Who said so?"]
    assert check_new_output(["Dabei kann ich nicht helfen."] * 4, sources, Pair("en", "de"), "").texts == [None] * 4
