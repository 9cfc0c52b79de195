"""An answer as one page for whoever signs. It has no command, and needs no other file, no script and no network."""

import base64
from collections.abc import Sequence

from dap.answer import Answer, LineAnswer
from dap.errors import spelled, spelling
from dap.metrics.scale import CHRF
from dap.report import advice, grounds, plot, summary, tables, wording
from dap.report.next_steps import next_steps
from dap.report.tables import Table
from dap.report.templates import filled

_IN_WORDS = {
    "editing_cost": "your own figure",
    "engine": "an engine's name",
    "engine_output": "the engine's translations",
    "fixed_cost": "a fixed cost",
    "max_cost_per_point": "what a point is worth to you",
    "model": "a model's name",
    "observed": "from a run of your own",
    "pilot": "human translations of your text",
    "rate": "a price for translating",
    "rehearse": "a small trial of adapting",
    "target": "a target",
    "words_per_year": "the words that you post-edit a year",
}


def in_words(name: str, value: str | None) -> str:
    """A setting, for a reader who has no flags."""
    said = _IN_WORDS.get(name, f"the setting “{name.replace('_', ' ')}”")
    return said if value is None else f"{said} ({value})"


def _pictures(answer: Answer, panels: Sequence[plot.Panel], widths: Sequence[bool] = (False, True)) -> list[str]:
    """A wide and a narrow one."""
    drawn = (plot.picture(answer, "svg", narrow, panels) for narrow in widths if panels)
    return [f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" for svg in drawn]


def _similar(line: LineAnswer) -> Table | None:
    nearest = line.basis.similar
    sizes = sorted({size for scores in nearest.values() for size in scores if size})
    rows = [
        [name, f"{scores[0]:.1f}", *(CHRF.gain(scores[n] - scores[0]) if n in scores else "–" for n in sizes)]
        for name, scores in nearest.items()
    ]
    header = ["domain", f"{CHRF} at 0", *(f"gain at {size:,}" for size in sizes)]
    return Table("Measured curves", [header, *rows]) if rows else None


def _corrections(line: LineAnswer) -> Table | None:
    rows = [[output, reference, str(count)] for output, reference, count in line.basis.corrections]
    header = ["the system wrote", "your translators wrote", "segments"]
    return Table("Recurring corrections", [header, *rows]) if rows else None


def _rendered(template: str, answer: Answer, **values: object) -> str:
    with spelling(in_words):
        return filled(template, {"spelled": spelled}, answer=answer, said=summary.sentences(answer), **values)


def page(answer: Answer) -> bytes:
    line = answer.lines[0]
    names = dict.fromkeys(each.name for each in answer.lines)
    has_curve = len(answer.lines) == 1 and (line.system.learns or line.options)
    html = _rendered(
        "page.html",
        answer,
        name=(line.basis.text_name or line.system.name) if answer.is_single else ", ".join(names),
        advice=advice,
        grounds=grounds,
        summary=summary,
        wording=wording,
        steps=list(dict.fromkeys(step.sentence for step in next_steps(answer))),
        over_time=_pictures(answer, plot.over_time(answer)),
        by_size=_pictures(answer, plot.by_size(answer) if has_curve else ()),
        tables=tables.main(answer),
        statement=tables.statement(answer),
        corrections=_corrections(line),
        similar=_similar(line),
    )
    return html.encode(errors="replace")  # a file's name need not be valid Unicode


def notebook_view(answer: Answer) -> str:
    pictures = _pictures(answer, plot.leading(answer), widths=[False])
    return _rendered("notebook.html", answer, pictures=pictures, tables=tables.main(answer))
