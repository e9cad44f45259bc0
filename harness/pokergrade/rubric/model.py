"""The typed rubric.

It knows no check by name. Validation is given the `KnownChecks` as its context, and without them
it accepts any name, with no options.
"""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, ValidationInfo, WithJsonSchema, field_validator, model_validator

from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import Hand, show
from pokergrade.poker.oracle import Oracle
from pokergrade.poker.rules import Rules
from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.late import LatePolicy
from pokergrade.rubric.options import CategoryOptions, KnownChecks, Options, all_checks
from pokergrade.rubric.rules import ROYAL_CHECKS, StatedRules
from pokergrade.rubric.section import (
    AnyCase,
    Listed,
    Mistake,
    Name,
    OneOrMore,
    Points,
    Section,
    Version,
    suggest,
)

# A criterion's id heads a column of grades.csv, beside these.
_COLUMNS = ("student", "score", "max_score", "penalties", "status", "problem")

Omittable = Literal["default_card", "rank", "suit", "text", "equal", "size", "is_empty"]
_OMITTABLE = {"enum": list(get_args(Omittable))}
Omitted = Annotated[
    tuple[Annotated[Omittable, AnyCase], ...],
    OneOrMore,
    WithJsonSchema({"anyOf": [_OMITTABLE, {"type": "array", "items": _OMITTABLE}]}),
]
_PLAIN_NAME = re.compile(r"(?!.*\.\w+ )\w[\w .+()-]{0,99}")
"""A name may hold spaces, but `a.cpp b.cpp` is two names."""
_PROGRAM_ENDINGS = {"py": "Python", "cpp": "C++", "cc": "C++", "cxx": "C++"}
_CODE_ENDINGS = (*_PROGRAM_ENDINGS, "h", "hpp", "hh", "hxx")


class Level(Section):
    """One of the marks among which a person chooses."""

    name: str = Field(min_length=1, max_length=60)
    """A marker may type it in place of a number, so it starts with a letter."""
    points: Points
    text: str = ""
    """What a student who gets this level is told."""


class Criterion(Section):
    """One line of the rubric."""

    id: Name
    """The criterion's name in results and in grades.csv."""
    points: Points
    title: str = ""
    """What the report calls it. The default is made from the id."""
    group: str = "behaviour"
    """The heading that it stands under in the report."""
    check: str = ""
    """How it is judged. The default is the check named like the id; `manual` means by a person."""
    options: Section = Field(default_factory=dict, validate_default=True)
    hint: str | None = None
    """Shown to a student who loses points here."""
    hidden: bool = False
    """Left out of `check`. Reports from `grade` show only its title and score."""
    reveal: bool = False
    """Show a hidden criterion's details in the reports from `grade`."""
    levels: tuple[Level, ...] = ()
    """For a `manual` criterion, the marks to choose among."""

    @field_validator("levels")
    @classmethod
    def _levels_fit(cls, levels: tuple[Level, ...], info: ValidationInfo) -> tuple[Level, ...]:
        if levels and info.data.get("check", "manual") != "manual":
            raise Mistake("has `levels`, which only a criterion with `check: manual` can have.")
        names = ["auto"]
        for each in levels:
            if each.points > info.data.get("points", each.points):
                raise Mistake(
                    f"has the level `{each.name}`, which is worth more than it is itself."
                )
            if not each.name[0].isalpha():
                raise Mistake(f"has the level `{each.name}`. Start its name with a letter.")
            if each.name.casefold() in names:
                raise Mistake(f"cannot have another level named `{each.name}`. Rename it.")
            names.append(each.name.casefold())
        return levels

    @model_validator(mode="before")
    @classmethod
    def _defaults_from_id(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(name := given.get("id"), str):
            return given
        title = given.get("title") or name.replace("_", " ").capitalize()
        return {**given, "title": title, "check": given.get("check") or name}

    @field_validator("check")
    @classmethod
    def _known_check(cls, check: str, info: ValidationInfo) -> str:
        if not info.context or check.lower() in all_checks(info.context):
            return check.lower()
        cure = suggest(check, all_checks(info.context))
        if check == info.data.get("id"):
            raise Mistake(f"needs a `check`, as its id is not the name of one. {cure}")
        raise Mistake(f"names an unknown check `{check}`. {cure}")

    @field_validator("options", mode="before")
    @classmethod
    def _options_of_check(cls, given: Any, info: ValidationInfo) -> Section:
        if not (check := info.data.get("check")):
            return Options()
        return all_checks(info.context or {}).get(check, Options).model_validate(given)

    @property
    def hands(self) -> tuple[NamedHand, ...]:
        """The hands that the rubric adds for this criterion alone."""
        return self.options.hands if isinstance(self.options, CategoryOptions) else ()


class PenaltyRule(Section):
    """Points taken from the total when a rule is broken."""

    id: Annotated[Literal["file_name", "slip"], AnyCase]
    """`file_name`: a file is not named exactly as the assignment asks. `slip`: the code had to be
    mended before it would run."""
    points: Points


class Limits(Section):
    """What student code may use. Times are CPU times, so a busy machine changes no grade."""

    call_seconds: float = Field(default=2, gt=0, le=600)
    """For one call of one method."""
    load_seconds: float = Field(default=4, gt=0, le=600)
    """For one top-level statement of a Python file."""
    hand_milliseconds: float = Field(default=10, gt=0, le=10_000)
    """For the average hand. Slower code is judged on fewer hands, and the result says so."""
    build_seconds: float = Field(default=30, gt=0, le=3600)
    """For one run of the C++ compiler."""
    memory_mb: int = Field(default=512, ge=64, le=65_536)
    output_characters: int = Field(default=2000, ge=0, le=100_000)
    """How much of what one call prints is kept."""

    @property
    def total_seconds(self) -> float:
        """For all of one submission's code, and its waits. By default it is two minutes."""
        return 10 + 40 * self.call_seconds + 3 * self.hand_milliseconds


class Rubric(Section):
    """What is asked of a submission, and what each part is worth."""

    version: Version = Field(1, alias="schema")
    """The version of the rubric format."""
    title: str = "Poker"
    assignment: Annotated[Assignment, AnyCase]
    criteria: tuple[Criterion, ...] = Field(min_length=1)
    penalties: tuple[PenaltyRule, ...] = ()
    late: LatePolicy | None = None
    """The deadline, and what lateness costs."""
    hands: tuple[NamedHand, ...] = ()
    """More hands, for every category."""
    hand_files: tuple[str, ...] = ()
    """Files of more hands, relative to the rubric."""
    limits: Limits = Limits()
    packages: tuple[Name, ...] = ()
    """Installed Python packages that student code may import, beside the standard library."""
    feedback: Annotated[Literal["full", "examples", "scores"], AnyCase] = "full"
    """What students are shown: all; failing hands but not their cause; or only scores and hints."""
    compiler: str | None = None
    """The C++ compiler. By default `CXX`, or else the first of g++ and clang++ to be found."""
    starter: str | None = None
    """A folder of the instructor's own headers and skeletons, relative to the rubric."""
    binding: Listed = ()
    """A `.py` file, a `.cpp` file or one of each, which say how to use other classes than ours."""
    omit: Omitted = ()
    """Operations that the course does not ask for. Their criteria are judged without them."""
    hand_in: Listed = ()
    """The names of the files to hand in, beside those of the starter."""
    program: Listed = ()
    """The file that is the program, for each language. By default it is told from the starter."""
    wordings: dict[str, Listed] = Field(default_factory=dict)
    """More names that a category may be printed under, by its id."""
    menu_input: Listed = ()
    """Lines to type first, to get a program past a menu that the grader cannot."""
    graded_later: Points = Decimal(0)
    """The points of the hidden criteria that `release` left out of this rubric."""
    stated_rules: StatedRules = Field(StatedRules(), alias="rules", validate_default=True)
    """Where the ace may stand in a straight, and whether there is a royal flush."""

    @property
    def rules(self) -> Rules:
        """Where the ace may stand in a straight, and whether one is royal."""
        return Rules(ace=self.stated_rules.ace, royal=bool(self.stated_rules.royal))

    @property
    def oracle(self) -> Oracle:
        """What says the right category of each hand."""
        without = (self.assignment.categories[name] for name in self.stated_rules.without or ())
        return Oracle(self.assignment.game, self.rules, frozenset(without))

    @property
    def named_hands(self) -> tuple[Hand, ...]:
        """The cards of each of `hands`."""
        return tuple(hand.cards for hand in self.hands)

    @field_validator("stated_rules")
    @classmethod
    def _settle_rules(cls, stated: StatedRules, info: ValidationInfo) -> StatedRules:
        """They are settled once, so that a copy with fewer criteria keeps the whole rubric's."""
        if not {"assignment", "criteria"} <= info.data.keys():
            return stated
        checks = {each.check for each in info.data["criteria"]}
        whole = not info.data.get("graded_later")
        return stated.settled(info.data["assignment"].game, checks, whole=whole)

    @field_validator("hand_in", "program")
    @classmethod
    def _files_of_code(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        key = info.field_name
        endings = _PROGRAM_ENDINGS if key == "program" else _CODE_ENDINGS
        taken: dict[str, str] = {}
        for index, name in enumerate(names):
            stem, _, ending = name.lower().rpartition(".")
            if not (_PLAIN_NAME.fullmatch(name) and stem and ending in endings):
                raise Mistake(
                    f"has `{name}` for `{key}`. Write the name of one file, without a folder, "
                    f"that ends in one of {', '.join(f'`.{each}`' for each in endings)}. "
                    "Put several in brackets, as in `[poker.py, poker.cpp]`.",
                    index,
                )
            slot = _PROGRAM_ENDINGS[ending] if key == "program" else name.lower()
            if slot in taken:
                once = "one program for each language" if key == "program" else "each file once"
                message = f"has both `{taken[slot]}` and `{name}` for `{key}`. List {once}."
                raise Mistake(message, index)
            taken[slot] = name
        return names

    @model_validator(mode="after")
    def _consistent(self, info: ValidationInfo) -> "Rubric":
        taken = set(_COLUMNS)
        for index, criterion in enumerate(self.criteria):
            if criterion.id.lower() in taken:
                message = "has an id that is already in use. Give it another."
                raise Mistake(message, "criteria", index, "id")
            if self.late and criterion.id.lower() == "late":
                message = "has the id of the penalty for lateness. Give it another."
                raise Mistake(message, "criteria", index, "id")
            if criterion.id.lower() == "slip" and any(p.id == "slip" for p in self.penalties):
                message = "has the id of the penalty for a slip. Give it another."
                raise Mistake(message, "criteria", index, "id")
            taken.add(criterion.id.lower())
            if info.context:
                self._confirm_check(criterion.check, info.context, "criteria", index, "check")
            self._confirm_royal(criterion, "criteria", index)
            self._confirm_hands(criterion, "criteria", index, "options", "hands")
        if self.omit and self.assignment is not Assignment.FIVE_CARD:
            raise Mistake("has `omit`, which only five-card takes. Remove it.", "omit")
        if len({penalty.id for penalty in self.penalties}) < len(self.penalties):
            raise Mistake("is listed twice. Remove one.", "penalties", len(self.penalties) - 1)
        for index, hand in enumerate(self.hands):
            hand.confirm(self.oracle, "hands", index)
        for name in self.wordings.keys() - self.assignment.categories.keys():
            cure = suggest(name, self.assignment.categories)
            raise Mistake(f"has the unknown category `{name}`. {cure}", "wordings", name)
        return self

    def _confirm_check(self, check: str, known: KnownChecks, *place: str | int) -> None:
        if check not in known[self.assignment]:
            raise Mistake(
                f"names the check `{check}`, which {self.assignment.value} does not have. "
                f"{suggest(check, known[self.assignment])}",
                *place,
            )

    def _confirm_royal(self, criterion: Criterion, *place: str | int) -> None:
        if criterion.check in ROYAL_CHECKS and not self.rules.royal:
            rule = "ace: low" if self.rules.ace == "low" else "royal: false"
            raise Mistake(
                f"asks about royal hands, and with `{rule}` there are none. "
                "Remove the criterion, or change `rules`.",
                *place,
            )

    def _confirm_hands(self, criterion: Criterion, *place: str | int) -> None:
        for index, hand in enumerate(criterion.hands):
            hand.confirm(self.oracle, *place, index)
            actual = self.oracle.category_of(hand.cards)
            if actual < self.assignment.categories[criterion.check]:
                raise Mistake(
                    f"has the hand {show(hand.cards)}, which is {actual.phrase}. A program "
                    f"stops before this question on such a hand. Move it to `{actual.id}`.",
                    *place,
                    index,
                )
