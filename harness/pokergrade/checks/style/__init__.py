"""Judges style from the text of a submission, without running any of it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pokergrade.checks.style import comments
from pokergrade.checks.style.layout import check_layout
from pokergrade.checks.style.names import check_names
from pokergrade.checks.style.own_files import OwnFile, own_files
from pokergrade.intake import Layout
from pokergrade.result import Finding, Kind, Verdict
from pokergrade.rubric import style_options
from pokergrade.rubric.section import Section

__all__ = ["STYLE"]

_Options = TypeVar("_Options", bound=Section)


def _check(
    rule: Callable[[Sequence[OwnFile], _Options], Verdict], kind: type[_Options]
) -> Callable[[Layout, Section], Verdict]:
    def check(layout: Layout, options: Section) -> Verdict:
        if not (files := own_files(layout)):
            message = "There is no code of your own yet, so its style cannot be judged."
            finding = Finding(message=message, kind=Kind.STYLE)
            return Verdict(standing="blocked", findings=(finding,))
        return rule(files, kind.model_validate(options.model_dump()))

    return check


STYLE: dict[str, Callable[[Layout, Section], Verdict]] = {
    "author": _check(comments.check_author, style_options.AuthorOptions),
    "description": _check(comments.check_description, style_options.DescriptionOptions),
    "function_comments": _check(
        comments.check_function_comments, style_options.FunctionCommentOptions
    ),
    "comments": _check(comments.check_comments, style_options.CommentOptions),
    "names": _check(check_names, style_options.NameOptions),
    "layout": _check(check_layout, style_options.LayoutOptions),
}
