"""Taking in files. Each is read before it joins the project, so a bad one changes nothing."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from dap.app.desk import Desk
from dap.app.folder import files_in
from dap.app.plan import Place, Table, forget, paths_of, put, put_listed
from dap.app.uploads import Upload
from dap.errors import DapError, settings_in
from dap.project import Line, Project
from dap.project.project import domain_name
from dap.text.languages import Pair, english_name

DEMO = "python-docs"
_DEMO_FIGURES = {
    ("budget",): 5000,
    ("rates", "word"): 0.12,
    ("words_per_year",): 1_000_000,
    ("fixed_cost",): 300,
    ("engine",): "demo-engine",
}


def _files(upload: Upload, field: str = "files") -> list[Path]:
    if field not in upload.files:
        raise DapError("no file was chosen; choose one, or drop it here")
    return upload.files[field]


def one_file(upload: Upload, field: str = "files") -> Path:
    first, *others = _files(upload, field)
    if others:
        raise DapError("this takes one file; choose just one")
    return first


def _take(desk: Desk, upload: Upload, home: Path, check: Callable[[Path], object], joined: Callable[[], object]) -> str:
    """Keeps the files that `check` passes, together or else one by one, and then refuses the others."""
    from dap.report.wording import counted

    files = _files(upload)
    stage = files[0].parent
    refusals = []
    try:
        check(stage)
    except DapError:
        for file in files:
            try:
                check(file)
            except DapError as error:
                refusals.append(error.marked.rstrip(". "))
                file.unlink()
        if not (files := list(filter(Path.exists, files))):
            raise DapError(". ".join(refusals[:5])) from None
        check(stage)
    kept = [desk.folder.keep(file, home) for file in files]
    joined()
    new = [path for path, file in zip(kept, files, strict=True) if not file.exists()]
    said = f"Added {counted(len(new), 'file')}." if new else "That is here already, so nothing was added."
    if namesakes := [path.name for path in new if path.parent != home]:
        said += f" There are now two versions of {', '.join(namesakes)}; remove the older one if it no longer holds."
    if refusals:
        raise DapError(
            f"{said} {counted(len(refusals), 'other was', 'others were')} refused: {'. '.join(refusals[:5])}"
        )
    return said


def text(desk: Desk, upload: Upload) -> str:
    from dap.text.readers import check_language, read_text

    project = desk.plan.project()
    typed = domain_name(upload.fields.get("domain", "").strip() or "documents")
    name = next((each.name for each in project.lines if each.files and each.name.lower() == typed.lower()), typed)
    line = next((each for each in project.lines if each.name == name), project.lines[0])
    home = desk.folder.text / name

    def check(path: Path) -> None:
        found = read_text([path], line.read_options(line.pair))
        names = ", ".join(file.name for file in found.files[:3])
        check_language([*found.untranslated, *found.translated], line.pair.source, f"the source text of {names}")

    def edit(document: Table) -> None:
        put_listed(document, ("domains", name, "files"), desk.folder.name(home))
        for key in ("words_per_year", "max_cost_per_point", "volume"):  # they are for every line or for none
            if getattr(line, key) and key not in document and key not in document["domains"][name]:
                put(document, ("domains", name, key), round(getattr(line, key)) or getattr(line, key))

    return _take(desk, upload, home, check, lambda: desk.plan.change(edit))


def memory(desk: Desk, upload: Upload) -> str:
    from dap.books.deliveries import read_memory

    project = desk.plan.project()
    home = desk.folder.memory

    def check(path: Path) -> None:
        read = [read_memory([path], project, pair) for pair in project.pairs]
        if not any(unit.is_translated for files, *_ in read for units in files.values() for unit in units):
            pairs = " or ".join(map(str, project.pairs))
            said = " ".join(read[0][-1][:1])
            raise DapError(f"{path} holds no finished translations for {pairs}; give a bilingual file. {said}")

    def edit(document: Table) -> None:
        put_listed(document, ("memory",), desk.folder.name(home))

    return _take(desk, upload, home, check, lambda: desk.plan.change(edit))


def deliveries(desk: Desk, upload: Upload) -> str:
    from dap.books.deliveries import read_returned

    project = desk.plan.project()
    assert project.returned is not None

    def check(path: Path) -> None:
        read = [read_returned(project.changed(returned=path), pair) for pair in project.pairs]
        if not any(unit.target for files, *_ in read for units in files.values() for unit in units):
            said = " ".join(read[0][-1][:1])
            raise DapError(f"{path} holds no translations for this plan; give the file as it came back. {said}")

    return _take(desk, upload, project.returned, check, lambda: None)


def _put_in_place(
    desk: Desk, file: Path, home: Path, places: Sequence[Place], others: Mapping[Place, Path] | None = None
) -> None:
    """The file takes the place of those that the plan had there. `others` join the plan with it."""
    folder = desk.folder
    kept = folder.keep(file, home)

    def edit(document: Table) -> None:
        for place, path in {**dict.fromkeys(places, kept), **(others or {})}.items():
            put(document, place, folder.name(path))

    desk.plan.change(edit)
    named = set(paths_of(desk.plan.project()))
    folder.remove([each for each in files_in(home) if each not in named])


def _codes(desk: Desk) -> dict[Pair, str]:
    """Each target as the plan spells it."""
    return dict(zip(desk.plan.project().pairs, map(str, desk.plan.document()["targets"]), strict=True))


def glossary(desk: Desk, upload: Upload) -> str:
    """For those of the plan's languages that it has terms in."""
    from dap.adaptation.glossary import read_glossary

    file = one_file(upload)
    codes = []
    errors = []
    for pair, code in _codes(desk).items():
        try:
            read_glossary(file, pair)
            codes.append(code)
        except DapError as error:
            errors.append(error)
    if not codes:
        raise errors[0]
    _put_in_place(desk, file, desk.folder.evidence / "glossary", [("glossary", code) for code in codes])
    return f"Added the glossary, for {', '.join(map(english_name, codes))}."


def _place(desk: Desk, line: Line, key: str) -> Place:
    return ("domains", line.name, key, _codes(desk)[line.pair])


def _is_scored(desk: Desk, line: Line, files: Mapping[str, Path]) -> tuple[bool, list[str]]:
    """Whether the line's sample would be, with these files under their keys, and what is said against it."""
    from dap.path.asking import ask

    def edit(document: Table) -> None:
        for key, file in files.items():
            put(document, _place(desk, line, key), desk.folder.name(file))

    project, _ = desk.plan.tried(edit)
    forecasts = ask(project).cases[project.lines.index(project.line(line.name, line.pair))].forecasts
    return any(each.pilot for each in forecasts), [
        each for each in forecasts[0].warnings if "pilot" in settings_in(each)
    ]


def _wait_for_sheet(desk: Desk, file: Path, line: Line) -> str:
    """The plan cannot be answered with a sample that its engines have not translated, so it gets both at once."""
    folder = desk.folder
    home = folder.sample(line)
    earlier = [*files_in(home), *files_in(folder.sheet(line))]
    if earlier:
        desk.plan.change(lambda document: forget(document, list(map(folder.name, earlier))))
        folder.remove(earlier)
    folder.keep(file, home)
    return "Added the sample. It counts once the sheet below is filled."


def sample(desk: Desk, upload: Upload, line: Line) -> str:
    file = one_file(upload)
    try:
        is_scored, warnings = _is_scored(desk, line, {"pilot": file})
    except DapError as error:
        if "pilot_target" in error.settings:
            raise DapError(
                f"{file} holds no translations for {line.pair}; give a bilingual file, or check ⟦pilot_target_column⟧"
            ) from error
        if "engine_output" not in error.settings:
            raise
        return _wait_for_sheet(desk, file, line)
    if not is_scored:
        raise DapError(" ".join(warnings) or f"{file} cannot be scored; give another sample")
    _put_in_place(desk, file, desk.folder.sample(line), [_place(desk, line, "pilot")])
    return "Added the sample."


def sheet(desk: Desk, upload: Upload, line: Line) -> str:
    file = one_file(upload)
    waiting = desk.folder.waiting_sample(line)
    try:
        is_scored, _ = _is_scored(desk, line, {"engine_output": file} | ({"pilot": waiting} if waiting else {}))
    except DapError as error:
        if not {"url", "pilot"} & set(error.settings):
            raise
        is_scored = False
    if not is_scored:
        raise DapError(
            f"{file} holds too few of the engines' translations of the sample; fill each column that is headed "
            "with an engine's name, and leave the sources as they are"
        )
    others = {_place(desk, line, "pilot"): waiting} if waiting else {}
    _put_in_place(desk, file, desk.folder.sheet(line), [_place(desk, line, "engine_output")], others)
    return "The engine's translations are scored."


def is_removable(desk: Desk, project: Project, path: Path) -> bool:
    """Only what lies where the app puts files."""
    folder = desk.folder
    homes = (folder.text, folder.memory, folder.evidence, project.returned)
    return path.is_file() and any(home and home.resolve() in path.resolve().parents for home in homes)


def remove(desk: Desk, name: str) -> str | None:
    """The plan lets go of it first. A domain goes with its last file, and a sample waits for another sheet."""
    folder = desk.folder
    path = folder.root / os.path.normpath(name)
    project = desk.plan.project()
    if not is_removable(desk, project, path):
        return None
    emptied = [each for each in path.parents if folder.root in each.parents and list(files_in(each)) == [path]]
    emptied = [each for each in emptied if each != project.returned]
    scored = [each for line in project.lines if line.engine_output == (path,) for each in files_in(folder.sample(line))]
    desk.plan.change(lambda document: forget(document, [folder.name(each) for each in (path, *emptied, *scored)]))
    folder.remove([path])
    return f"Moved {path.name} to the folder “{folder.removed.name}”."


def demo(desk: Desk) -> None:
    from dap.storage.writing import write_bytes
    from dap.text.demo import sentences

    if desk.plan.project().lines[0].files:
        return
    desk.folder.remove([desk.plan.path])
    home = desk.folder.inside(desk.folder.text / DEMO)
    write_bytes(home / f"{DEMO}.txt", "".join(f"{sentence}\n" for sentence in sentences()).encode())

    def edit(document: Table) -> None:
        for place, value in _DEMO_FIGURES.items():
            put(document, place, value)
        put(document, ("domains", DEMO, "files"), [desk.folder.name(home)])

    desk.plan.change(edit)


def is_demo(project: Project) -> bool:
    return all(line.name == DEMO for line in project.lines)


def clear_demo(desk: Desk) -> None:
    """With all that was tried on it."""
    folder = desk.folder
    project = desk.plan.project()
    if is_demo(project):
        made = [project.books, folder.text / DEMO, *set(project.memory) & {folder.memory}]
        made += [path for path in paths_of(project) if folder.evidence in path.parents]
        for home in (folder.evidence, folder.batches, project.returned, folder.adapted, folder.proofs):
            made += home.glob(f"{DEMO}.*") if home else []
        folder.remove([folder.plan, *made])
