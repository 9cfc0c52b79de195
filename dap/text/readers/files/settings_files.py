"""Telling a software project's strings from its settings, which come in the same formats."""

import re
from pathlib import PurePath

from dap.text.readers.document import Document, NotSourceTextError, Unit

LIBRARY_FOLDERS = ("node_modules", "bower_components", "Pods", "site-packages")

_SETTINGS_NAME = re.compile(
    r"(package|composer|bower|deno|angular|nx|turbo|lerna|renovate|vercel|firebase|google-services|manifest|Contents"
    r"|launchSettings|(appsettings|[tj]sconfig)(\..+)?|.*[-.]lock|npm-shrinkwrap|.+\.(config|schema))\.json"
    r"|((docker-)?compose(\..+)?|pubspec|mkdocs|crowdin|l10n|_config|Chart|environment|.*[-.]lock|pnpm-workspace"
    r"|(azure|bitbucket)-pipelines|appveyor|codecov|openapi|swagger|analysis_options)\.ya?ml"
    r"|(gradle(-wrapper)?|local|log4j2?|sonar-project|application(-\w+)?)\.properties"
    r"|(requirements.*|CMakeLists|robots)\.txt"
)
_SETTINGS_KEY = re.compile(r"(?:^|\.)(?:runs-on|devDependencies|compilerOptions|apiVersion|openapi|swagger)(?:$|\.)")
_STRINGS_PATH = re.compile(r"(?i)(?<![a-z])(?:i18n|l10n|intl|locales?|langs?|translations?|messages|strings)(?![a-z])")
_WORDING = re.compile(r"""[^\x00-\x7f]|^\W*[A-Z][a-z]*(?:\s|\W*$)|^OK$|(?:\b[A-Za-z']+,? ){2}[a-z]+(?![\w/=-])""")
_ADVICE = ("if it holds text to translate, name it and give ⟦format⟧", "give the text that is to be translated")


def check_name(document: Document) -> None:
    # In a folder of languages, `manifest.json` holds strings.
    meant = document.options.format or document.language or (document.named and document.name.endswith(".txt"))
    if not meant and _SETTINGS_NAME.fullmatch(PurePath(document.name).name):
        raise NotSourceTextError(document.name, "of settings", document.options.advice(*_ADVICE))


def is_doubtful(document: Document) -> bool:
    """Whether nothing but its content says that a file holds strings."""
    if document.named or document.language or document.sibling or document.name.endswith(".arb"):
        return False
    return document.format in ("json", "yaml", "properties") and not _STRINGS_PATH.search(document.origin)


def check_values(units: list[Unit], document: Document) -> None:
    """Settings are mostly names, numbers, paths and commands."""
    worded = sum(bool(_WORDING.search(unit.source[:200])) for unit in units)
    if worded <= 0.6 * len(units) or any(_SETTINGS_KEY.search(unit.place) for unit in units):
        raise NotSourceTextError(document.name, "of settings", document.options.advice(*_ADVICE))
