"""The templates of the formats that are markup. They escape every value."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from store.rendering import styles


@cache
def template(name: str) -> Template:
    """Return a template, in which `styles` is at hand."""
    environment = Environment(
        loader=PackageLoader("store.rendering"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["styles"] = styles
    return environment.get_template(name)
