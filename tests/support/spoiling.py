"""Ways in which a file of translations is spoilt between a system and its scoring, though the system is the same."""

import csv
import html
import io
import json
import unicodedata


def _saved(lines, encoding="utf-8", end="\n"):
    return "".join(line + end for line in lines).encode(encoding, "replace")


def _some(lines, random, change):
    """A stretch or a scattering, from a few lines to most."""
    count = max(1, round(len(lines) * random.choice([0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1])))
    start = random.randrange(len(lines) - count + 1)
    rows = set(random.choice([range(start, start + count), random.sample(range(len(lines)), count)]))
    return _saved(change(line) if row in rows else line for row, line in enumerate(lines))


def line_lost(lines, random):
    at = random.randrange(len(lines))
    return _saved([*lines[:at], *lines[at + 1 :], ""])


def line_doubled(lines, random):
    at = random.randrange(len(lines))
    return _saved([*lines[: at + 1], *lines[at:-1]])


def one_joined_and_one_split(lines, random):
    first = random.randrange(len(lines) - 2)
    last = min(len(lines) - 1, first + random.choice([2, 4, 8, 20, 100]))
    middle = len(lines[last]) // 2
    parts = [f"{lines[first]} {lines[first + 1]}", *lines[first + 2 : last], lines[last][:middle], lines[last][middle:]]
    return _saved([*lines[:first], *parts, *lines[last + 1 :]])


def rotated(lines, random):
    at = random.randrange(1, len(lines))
    return _saved(lines[at:] + lines[:at])


def partly_sorted(lines, random):
    start = random.randrange(len(lines))
    stop = start + random.choice([5, 10, 30, len(lines)])
    return _saved([*lines[:start], *sorted(lines[start:stop]), *lines[stop:]])


def ended_early(lines, random):
    text = "\n".join(lines)
    kept = text[: random.randrange(len(text))].split("\n")
    return _saved(kept + [""] * (len(lines) - len(kept)))


def cut_at_a_length(lines, random):
    limit = len(random.choice(lines))
    return _saved(line[:limit] for line in lines)


def cut_at_a_comma(lines, random):
    return _saved(line.partition(",")[0] for line in lines)


def saved_otherwise(lines, random):
    encoding = random.choice(["utf-8-sig", "utf-16", "cp1252", "latin-1", "ascii"])
    return _saved(lines, encoding, random.choice(["\n", "\r\n"]))


def without_accented_letters(lines, random):
    return _saved(line.encode("ascii", "ignore").decode() for line in lines)


def decoded_wrongly(lines, random):
    encoding = random.choice(["cp1252", "mac-roman", "cp850"])
    return _saved(line.encode().decode(encoding, "replace") for line in lines)


def escaped(lines, random):
    ways = [
        lambda line: html.escape(line).encode("ascii", "xmlcharrefreplace").decode(),
        lambda line: line.encode("ascii", "backslashreplace").decode().replace("\\x", "\\u00"),
        lambda line: unicodedata.normalize("NFD", line),
    ]
    return _saved(map(random.choice(ways), lines))


def saved_by_a_spreadsheet(lines, random):
    file = io.StringIO()
    csv.writer(file, quoting=random.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows([line] for line in lines)
    return file.getvalue().encode()


def numbered(lines, random):
    form = random.choice(["{}\t{}", "{}. {}", "{},{}"])
    return _saved(form.format(number, line) for number, line in enumerate(lines, 1))


def prepared_for_a_toolkit(lines, random):
    return _saved(map(random.choice([str.lower, lambda line: line.replace(".", " .").replace(",", " ,")]), lines))


def labelled(lines, random):
    return _saved(f"key{random.randrange(10**6)}={line}" for line in lines)


def failed(lines, random):
    instead = random.choice(["", "quota exceeded", "#N/A", "Monthly allowance used up"])
    return _some(lines, random, lambda line: instead)


def wrapped(lines, random):
    form = random.choice(["Here is the translation: {}", '"{}"', "<think>Hm.</think>{}", "{} Note: I kept the names."])
    return _some(lines, random, form.format)


def failed_in_several_ways(lines, random):
    cells = random.choice([["nan", "None", "#VALUE!"], ["Fehler", "Zeitlimit", "leer", "Gesperrt"]])
    return _some(lines, random, lambda line: random.choice(cells))


FORMS = [
    lambda row, line: f"D-{row}\t-0.{row * 37:04}\t{line}",
    lambda row, line: json.dumps({"translation": line, "id": row}, ensure_ascii=False),
    lambda row, line: str(line.encode()),
    lambda row, line: str([line]),
    lambda row, line: f"<p>{line}</p>",
    lambda row, line: f"{'the words of some source'[row % 9 :]}\t{line}",
]


def printed_by_a_program(lines, random):
    form = random.choice(FORMS)
    return _some(lines, random, lambda line: form(lines.index(line), line))


SPOILERS = [
    line_lost,
    line_doubled,
    one_joined_and_one_split,
    rotated,
    partly_sorted,
    ended_early,
    cut_at_a_length,
    cut_at_a_comma,
    saved_otherwise,
    without_accented_letters,
    decoded_wrongly,
    escaped,
    saved_by_a_spreadsheet,
    numbered,
    prepared_for_a_toolkit,
    labelled,
    failed,
    wrapped,
    failed_in_several_ways,
    printed_by_a_program,
]
