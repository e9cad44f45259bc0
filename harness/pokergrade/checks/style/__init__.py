"""Judges style from the text of a submission, without running any of it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pokergrade.checks.exam import Check, Exam, stopped
from pokergrade.checks.style import comments, options
from pokergrade.checks.style.layout import check_layout
from pokergrade.checks.style.names import check_names
from pokergrade.checks.style.own_files import OwnFile, own_files
from pokergrade.result import Finding, Kind, Verdict
from pokergrade.rubric import Criterion
from pokergrade.rubric.section import Section

__all__ = ["STYLE_CHECKS"]

_Options = TypeVar("_Options", bound=Section)


def _check(rule: Callable[[Sequence[OwnFile], _Options], Verdict], kind: type[_Options]) -> Check:
    def run(exam: Exam, criterion: Criterion) -> Verdict:
        if not (files := own_files(exam.layout)):
            message = "There is no code of your own yet, so its style cannot be judged."
            return stopped("blocked", Finding(message=message, kind=Kind.NOT_DONE))
        return rule(files, kind.model_validate(criterion.options.model_dump()))

    return Check(run, "See [Style](#style)", kind, runs_code=False)


STYLE_CHECKS = {
    "author": _check(comments.check_author, options.AuthorOptions),
    "description": _check(comments.check_description, options.DescriptionOptions),
    "function_comments": _check(comments.check_function_comments, options.FunctionCommentOptions),
    "comments": _check(comments.check_comments, options.CommentOptions),
    "names": _check(check_names, options.NameOptions),
    "layout": _check(check_layout, options.LayoutOptions),
}
