"""What a rubric asks of students in one language, as far as the kit tells them."""

import re
from dataclasses import dataclass
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.grading.rubric_files import binding, starters
from pokergrade.intake import Language, Source, read_submission
from pokergrade.intake.formats import is_header, language_of
from pokergrade.intake.matching import is_test, uncommented
from pokergrade.intake.relations import classes_in
from pokergrade.intake.starter import has_own_files, is_fixed_header, is_supplied, program_name
from pokergrade.rubric import Rubric
from pokergrade.runner.binding import OwnBinding

_CALLED = re.compile(r"(\w+)\(")
_COMMON = {"main", "print", "input", "int", "str", "len", "range", "if", "for", "while"}
_NAMES = {"python": "Python", "cpp": "C++"}


@dataclass(frozen=True)
class Course:
    """The files and the interface of a course."""

    files: list[str]
    """The names to hand in."""
    handed_out: list[Source]
    headers: list[str]
    """Those that must come back unchanged."""
    program: str
    tests: str
    """The file of each, or nothing where the course names none."""
    built_in: bool
    """Whether the starter is ours."""
    binding: OwnBinding
    declares: bool
    """Whether the course's own starter shows the names that its binding calls."""
    asked: frozenset[str]
    """The checks whose work the task describes."""

    @property
    def created(self) -> list[str]:
        """The files that students make themselves."""
        given = {each.path for each in self.handed_out}
        return [name for name in self.files if name not in given]


def course_of(rubric: Rubric, language: Language) -> Course:
    """Of the hidden criteria it tells only what our own starter, or the rules, give away."""
    files, own = starters(rubric)[language], _own_starter(rubric)
    built_in = not has_own_files(language, own, rubric)
    if built_in and rubric.hand_in:
        raise UsageError(
            f"The rubric's `hand_in` names no {_NAMES[language]} file, so there is nothing to "
            "release in that language. Add the files there, or give the other `--language`."
        )
    given = {Path(each.path).name for each in own}
    program, bound = program_name(files), binding(rubric, language)
    tests = (f.path for f in files if is_test(f.path) and not is_header(f.path))
    asked = {each.check for each in rubric.criteria if built_in or not each.hidden}
    categories = rubric.assignment.categories
    if any(each.check in (*categories, "program") for each in rubric.criteria):
        asked |= {name for name, each in categories.items() if rubric.oracle.asks_for(each)}
    return Course(
        files=[each.path for each in files],
        handed_out=[each for each in files if is_supplied(each) or each.path in given],
        headers=[each.path for each in files if is_fixed_header(each)],
        program=program,
        tests=next((name for name in tests if name != program), ""),
        built_in=built_in,
        binding=bound,
        declares=not built_in and any(_declares(each, bound) for each in files),
        asked=frozenset(asked),
    )


def only_language(rubric: Rubric) -> Language | None:
    """The language of the course's own files, if they are all in one."""
    languages = {each.language for each in _own_starter(rubric)}
    languages.update(filter(None, map(language_of, rubric.hand_in)))
    languages = languages or set(filter(None, map(language_of, rubric.program)))
    return languages.pop() if len(languages) == 1 else None


def _own_starter(rubric: Rubric) -> tuple[Source, ...]:
    return read_submission(Path(rubric.starter)).sources if rubric.starter else ()


def _declares(file: Source, bound: OwnBinding) -> bool:
    """Whether it has a class, or a function that the binding calls."""
    called = set(_CALLED.findall(uncommented(file))) - _COMMON
    return bool(classes_in(file) or called & set(_CALLED.findall(bound.text)))
