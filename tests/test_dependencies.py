import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def plain(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_every_library_that_the_product_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for name, extra in project["optional-dependencies"].items() if name != "dev" for each in extra]
    declared = set(map(plain, project["dependencies"] + extras))
    files = [*ROOT.glob("dap/**/*.py"), *ROOT.glob("features/**/*.py")]
    names = {name.partition(".")[0] for path in files for name in imported(path)}
    libraries, providers = names - sys.stdlib_module_names - {"dap", "dap_features"}, packages_distributions()
    assert {name for name in libraries if declared.isdisjoint(map(plain, providers.get(name, [name])))} == set()
