"""The text templates in resources/templates."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined, Template


@cache
def _template(name: str) -> Template:
    environment = Environment(
        autoescape=name.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.from_string((files("curvefit_gui.resources") / "templates" / f"{name}.jinja").read_text("utf-8"))


def render(name: str, **values: Any) -> bytes:
    """As UTF-8. Values are escaped in HTML only: what goes into code must already be safe there."""
    return _template(name).render(values).encode(errors="replace")
