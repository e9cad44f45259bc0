"""Fills a template, making a page that needs no other file and may load none."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pokergrade.report import wording
from pokergrade.result import points, visible


def render_page(name: str, *, scripted: bool = False, **values: object) -> str:
    """Render `name.html`. Its only permitted style and script are its own files, inlined."""
    style, style_digest = _inlined("page.css", f"{name}.css")
    script, script_digest = _inlined(f"{name}.js") if scripted else ("", "")
    template = templates().get_template(f"{name}.html")
    page = template.render(
        values, style=style, style_digest=style_digest, script=script, script_digest=script_digest
    )
    # Titles, paths and the like do not pass through the result's models.
    return visible(page)


@cache
def _inlined(*names: str) -> tuple[Markup, str]:
    """The text of these files, and the digest by which a page's policy admits it."""
    folder = files("pokergrade.report") / "templates"
    text = "".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


@cache
def templates() -> Environment:
    """The report's templates and filters, which the review page also uses."""
    templates = Environment(
        loader=PackageLoader("pokergrade.report"),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(FIXED=wording.FIXED, STATUS_LABELS=wording.STATUS_LABELS)
    templates.filters.update(
        adjustment=wording.adjustment,
        card_face=wording.card_face,
        clip=wording.clip,
        code_lines=wording.code_lines,
        confirmation=wording.confirmation,
        counted=wording.counted,
        failure_count=wording.failure_count,
        handed_in=wording.handed_in,
        location_text=wording.location_text,
        out_of=wording.out_of,
        penalty_total=wording.penalty_total,
        points=points,
        problem_heading=wording.problem_heading,
        slip_opening=wording.slip_opening,
        thousands="{:,}".format,
        timestamp=wording.timestamp,
        titles=wording.titles,
        total=wording.total,
    )
    return templates
