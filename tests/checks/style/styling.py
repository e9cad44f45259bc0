"""Runs a check of style on a few files."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import yaml

from pokergrade.checks.style import STYLE_CHECKS
from pokergrade.intake import Language, Source, Submission, lay_out, read_submission
from pokergrade.result import Kind, Verdict

ROOT = Path(__file__).parents[3]
LANGUAGES: tuple[Language, ...] = ("python", "cpp")


@cache
def starter(assignment: str, language: Language) -> tuple[Source, ...]:
    return read_submission(ROOT / "fixtures/starter" / assignment / language).sources


@cache
def built_in(assignment: str) -> dict[str, dict[str, object]]:
    """The options of each criterion of style in a built-in rubric."""
    text = (ROOT / "rubrics" / f"{assignment.replace('_', '-')}.yaml").read_text(encoding="utf-8")
    criteria = yaml.safe_load(text)["criteria"]
    return {each["id"]: each.get("options", {}) for each in criteria if each["id"] in STYLE_CHECKS}


def supplied(name: str) -> str:
    """The text of one file of the five-card starter."""
    files = (file for language in LANGUAGES for file in starter("five_card", language))
    return next(file.text for file in files if file.path == name)


def judge(
    check: str, files: Mapping[str, str], assignment: str = "five_card", **options: object
) -> Verdict:
    """The verdict, which is first held to what every verdict promises."""
    sources = tuple(
        Source(path, text, "python" if path.endswith(".py") else "cpp")
        for path, text in files.items()
    )
    starters = {language: starter(assignment, language) for language in LANGUAGES}
    layout = lay_out(Submission("student", sources), starters)
    verdict = verdict_on(layout, check, **options)
    if verdict.standing == "scored":
        assert verdict.share and verdict.tried
        earned, whole = verdict.share
        assert 0 <= earned <= whole
        assert (earned < whole) == bool(verdict.findings)
        assert len(verdict.findings) <= 20
        for finding in verdict.findings:
            assert finding.kind in (Kind.STYLE, Kind.NOT_DONE)
            (frame,) = finding.frames
            assert 1 <= frame.line <= files[frame.file].count("\n") + 1
    return verdict


def faulted(check: str, files: Mapping[str, str], **options: object) -> list[int]:
    """The lines that cost points."""
    verdict = judge(check, files, "five_card", **options)
    assert verdict.standing == "scored"
    return [finding.frames[0].line for finding in verdict.findings]


def verdict_on(layout, name, **options):
    """A check of style looks at nothing but the files and its own options."""
    check = STYLE_CHECKS[name]
    criterion = SimpleNamespace(options=check.options.model_validate(options))
    return check.run(SimpleNamespace(layout=layout), criterion)
