"""Fills a template, making a page that needs no other file and may load none."""

import base64
import hashlib
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pokergrade.report import wording
from pokergrade.report.faces import face
from pokergrade.result import points, visible


def render_page(name: str, **values: object) -> str:
    """Render `name.html`, with `page.css` and `name.css` inlined as its only permitted style."""
    templates = _templates()
    style = "".join(templates.get_template(f"{sheet}.css").render() for sheet in ("page", name))
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    page = templates.get_template(f"{name}.html").render(
        values, style=Markup(style), style_digest=digest
    )
    # Titles, paths and the like do not pass through the result's models.
    return visible(page)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("pokergrade.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals["STATUS_LABELS"] = wording.STATUS_LABELS
    templates.filters.update(
        clip=wording.clip,
        counted=wording.counted,
        face=face,
        out_of=wording.out_of,
        place=wording.place,
        points=points,
        standing=wording.standing,
        tally=wording.tally,
        thousands="{:,}".format,
        titles=wording.titles,
        total=wording.total,
    )
    return templates
