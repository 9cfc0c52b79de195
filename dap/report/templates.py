"""Filling the pages' templates. Users' text is escaped."""

from collections.abc import Callable, Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from dap.report import wording

_FILTERS = {name: getattr(wording, name) for name in ("money", "roughly", "chance", "break_even")}


def filled(template: str, filters: Mapping[str, Callable[..., object]], **values: object) -> str:
    environment = Environment(loader=PackageLoader("dap.report", ""), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {**_FILTERS, "count": "{:,}".format, **filters}
    return environment.get_template(template).render(**values)
