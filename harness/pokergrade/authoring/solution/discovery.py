"""What a solution shows of its course: the assignment, the binding, the rules and the criteria."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.solution.answers import Answers, Sample, mentioned
from pokergrade.authoring.solution.cards import CardForm, Cards
from pokergrade.authoring.solution.decks import Decks
from pokergrade.authoring.solution.declarations import Declarations
from pokergrade.authoring.solution.dialects import Function
from pokergrade.authoring.solution.hands import Hands
from pokergrade.authoring.solution.judging import Judge, Search
from pokergrade.authoring.solution.probe import Probe, PythonProbe
from pokergrade.authoring.solution.scales import scales_in
from pokergrade.authoring.solution.three_card import classifying, is_numbered, printed_naming
from pokergrade.errors import UsageError
from pokergrade.grading.exams import Settings, open_exam
from pokergrade.grading.machine import with_room
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Layout, Source, Submission, lay_out
from pokergrade.intake.matching import is_test, uncommented
from pokergrade.intake.submission import Language
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.oracle import Category
from pokergrade.poker.rules import Rules
from pokergrade.result import Sentence, listed
from pokergrade.rubric.model import Omittable
from pokergrade.runner.budget import Budget
from pokergrade.runner.project import Job
from pokergrade.runner.python.outline import parse
from pokergrade.runner.workspace import Workspace

_ONLY_IN_FIVE = (FiveCard.FULL_HOUSE, FiveCard.TWO_PAIR, FiveCard.FOUR_OF_A_KIND)
_ACES = {"both": "high or low", "high": "high only", "low": "low only"}
_OPENING = (
    "How the grader calls this course's code, where that differs from the built-in interface.",
    "The grader's ranks run from 1 (ace) to 13, and its suits are 0 to 3: clubs, diamonds, hearts",
    "and spades.",
)
_OPENING_OF_THREE = (
    "How the grader calls this course's code. Each card is a number from 0 to 51, whose rank is",
    "`card % 13`, from the ace, and whose suit is `card / 13`.",
)
_STUBS = {
    "card": (("rank", "suit"), "Return the card of this rank and suit."),
    "deck": ((), "Return a new deck of 52 cards."),
    "deal": (("deck",), "Take one card from the deck, and return it."),
    "hand": (("cards",), "Return a hand of these five cards."),
    "category": (("hand",), 'Return the name of its category, such as "Full House".'),
    "classify": (("card1", "card2", "card3"), 'Return the result\'s name, such as "Flush".'),
}


@dataclass(frozen=True, kw_only=True)
class Discovery:
    """All that a rubric needs to know of a solution."""

    assignment: Assignment
    language: Language
    binding: str = ""
    """The text of the binding. It is empty if none is needed."""
    rules: Rules = field(default_factory=Rules)
    omit: tuple[str, ...] = ()
    """The operations that the solution does not have."""
    criteria: tuple[str, ...] = ()
    """The ids of the built-in criteria that run code and that it has, `own_tests` among them."""
    wordings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    found: tuple[Sentence | str, ...] = ()
    """What to tell the instructor, in whole sentences. The rules are among them."""
    unsolved: tuple[str, ...] = ()
    """The operations for which the binding holds only a stub, marked TODO."""


def discover(solution: Submission, starter: Sequence[Source], settings: Settings) -> Discovery:
    """Try the plausible ways to call a solution, and keep those that agree with the oracle.

    One that holds no code, or cannot be built, raises `UsageError`.
    """
    if solution.problem or not solution.sources:
        raise UsageError(f"The solution holds no code. {solution.problem or ''}".strip())
    rubric = load_rubric(Assignment.THREE_CARD.value)
    layout = _laid_out(solution, starter, lay_out(solution, starters(rubric)).language)
    with with_room(settings.scratch) as root:
        workspace = Workspace(root, Budget(math.inf))
        job = Job(layout, solution.data, rubric, workspace, settings.seed, settings.sandboxed)
        study = _Study(solution, starter, settings, layout, _probe(job))
        five, three = Assignment.FIVE_CARD, Assignment.THREE_CARD
        # Names say which to try first, and may be in another language.
        named = mentioned(study.code, FiveCard)
        if named & {*_ONLY_IN_FIVE}:
            return study.of(five)
        first, second = (
            (five, three) if re.search(r"\bclass +\w*Deck", study.code) else (three, five)
        )
        if (found := study.of(first)).unsolved or first is five:
            other = study.of(second)
            return max(found, other, key=lambda each: (not each.unsolved, len(each.criteria)))
        return found


def _laid_out(solution: Submission, starter: Sequence[Source], language: Language) -> Layout:
    """The solution stands as its own starter, with any file that only the real one holds."""
    names = {each.path.rpartition("/")[2] for each in solution.sources}
    supplied = [each for each in starter if each.path.rpartition("/")[2] not in names]
    whole = replace(solution, sources=(*solution.sources, *supplied))
    return lay_out(whole, {language: [Source("solution", "", language)]})


def _probe(job: Job) -> Probe:
    if job.layout.language == "python":
        return PythonProbe(job)
    from pokergrade.authoring.solution.cpp_probe import CppProbe

    return CppProbe(job)


class _Study:
    """One solution, as it would be for either assignment."""

    def __init__(
        self,
        solution: Submission,
        starter: Sequence[Source],
        settings: Settings,
        layout: Layout,
        probe: Probe,
    ) -> None:
        self._solution, self._settings, self._layout, self._probe = (
            solution,
            settings,
            layout,
            probe,
        )
        self._starter = [each for each in starter if each.language == layout.language]
        self.code = "\n".join(map(uncommented, probe.sources))

    def of(self, assignment: Assignment) -> Discovery:
        """Should the starter seem to leave too little, all that is public is tried."""
        whole, sample = self._probe.declarations, Sample(assignment)
        shared = whole.within(self._starter)
        if assignment is Assignment.THREE_CARD:
            if self._starter:  # The program can be read, so nothing else need be asked of students.
                words = set(re.findall(r"\w+", "".join(each.text for each in self._starter)))
                shared = replace(
                    shared,
                    routines=[r for r in shared.routines if r.word in words or r.kind == "new"],
                )
            return self._three_card(shared, sample)
        found = self._five_card(shared, sample)
        return self._five_card(whole, sample) if found.unsolved and shared != whole else found

    def _search(
        self, declared: Declarations, sample: Sample
    ) -> tuple[Cards, Decks, list[CardForm], Search]:
        probe = self._probe
        cards = Cards(probe, declared, scales_in(declared.constants, self.code))
        decks = Decks(probe, declared, cards)
        for form in cards.forms:
            probe.expect([form.function, *cards.readers(form.type)])
        ranked = cards.ranked(decks.explore())
        for deck in decks.forms:
            decks.expect(deck)
        hands = Hands(probe, declared, sample.size)
        return cards, decks, ranked, Search(probe, hands, sample, decks.forms)

    def _five_card(self, declared: Declarations, sample: Sample) -> Discovery:
        cards, decks, ranked, search = self._search(declared, sample)
        judge = search.best(ranked)
        likely = [each for each in ranked[:1] if each.evidence > 0.4]
        functions: list[Function] = []
        told: list[Sentence | str] = []
        criteria = []
        wordings: Mapping[str, tuple[str, ...]] = {}
        if form := judge.card if judge else next(iter(likely), None):
            form, said = cards.read(form)
            functions += cards.operations(form, said)
            told.append(_about_card(form, is_class=cards.is_class(form.type)))
            criteria += ["card"] * (len(functions) > 1 and any(each.word for each in functions))
            if deck := decks.chosen(form.type, said):
                functions += (dealing := decks.operations(deck))
                criteria += ["deck", *["shuffle"] * bool(dealing[1].word)]
        if judge:
            functions += judge.hand.apart or [judge.hand.whole]
            functions += judge.questions.values()
            told.append(_about_hand(judge))
            if judge.classifier:
                category, wordings = search.category(judge)
                functions.append(category)
        ops = {each.op for each in functions}
        needed = [
            "card",
            *["deck", "deal"] * decks.is_declared,
            "hand",
            *["category"] * (not judge),
        ]
        unsolved = [op for op in needed if op not in ops]
        if "card" in unsolved:
            criteria.append("card")
        if "deck" in unsolved:
            criteria += ["deck", "shuffle"]
        if "deck" in criteria and any(map(_is_program, self._probe.sources)):
            criteria.append("program")
        if any(is_test(each.path) for each in self._layout.sources):
            criteria.append("own_tests")
        omit = tuple(op for op in get_args(Omittable) if op not in ops and "card" in ops)
        if omit:
            left = listed(omit, len(omit), quoted=True)
            told.append(f"These operations were not found, so they are not asked for: {left}.")
        answers = judge.answers if judge else None
        draft = Discovery(
            assignment=sample.assignment,
            language=self._layout.language,
            binding=self._binding(_OPENING, functions, unsolved),
            omit=omit,
            criteria=tuple(criteria),
            wordings=wordings,
            found=tuple(told),
            unsolved=tuple(unsolved),
        )
        return self._with_rules(draft, sample, answers, all_asked=bool(judge and judge.questions))

    def _three_card(self, declared: Declarations, sample: Sample) -> Discovery:
        draft = Discovery(
            assignment=sample.assignment,
            language=self._layout.language,
            criteria=("program",) * any(map(_is_program, self._probe.sources)),
        )
        judge = None
        if any(declared.of("function", "method")):
            *_, ranked, search = self._search(declared, sample)
            judge = search.best(sorted(ranked, key=lambda form: not is_numbered(form)))
        if judge:
            category, wordings = search.category(judge)
            functions = list(classifying(judge, category, self._probe.dialect))
            told = Sentence("`{name}` names a hand's result.", name=category.word)
            binding = self._binding(_OPENING_OF_THREE, functions, ())
            draft = replace(draft, binding=binding, wordings=wordings, found=(told,))
            return self._with_rules(draft, sample, judge.answers)
        rubric = load_rubric(sample.assignment.value)
        layout = lay_out(self._solution, starters(rubric))
        with open_exam(self._solution, layout, rubric, rubric.criteria, self._settings) as exam:
            naming = printed_naming(exam, sample)
        if not naming:
            binding = self._binding(_OPENING_OF_THREE, (), ["classify"])
            return self._with_rules(
                replace(draft, binding=binding, unsolved=("classify",)), sample, None
            )
        words = {each.id: (name[2:],) for name, each in naming.learnt.items() if name[2:]}
        read = (
            "No function of the interface names a hand's result, so the program's output is read."
        )
        answers = {c: [each == c for each in naming.given] for c in sample.categories[:-1]}
        return self._with_rules(replace(draft, wordings=words, found=(read,)), sample, answers)

    def _with_rules(
        self,
        draft: Discovery,
        sample: Sample,
        answers: Mapping[Category, Answers] | None,
        *,
        all_asked: bool = False,
    ) -> Discovery:
        """A category that a classifier never gives is a fault if the code names it."""
        named = mentioned(self.code, sample.categories[:-1])
        if answers is None:
            had = {*sample.categories[:-1]} - ({sample.royal} - named)
        else:
            had = {each for each in answers if all_asked or any(answers[each]) or each in named}
        royal = sample.royal in had
        rules = sample.rules(answers, self.code, royal=royal) if answers else Rules(royal=royal)
        told = list(draft.found)
        if answers:
            there = "is a" if royal else "is no"
            told.append(
                f"The ace is {_ACES[rules.ace]} in a straight, and there {there} royal flush."
            )
        criteria = (*draft.criteria, *(each.id for each in sorted(had)))
        return replace(draft, rules=rules, criteria=criteria, found=tuple(told))

    def _binding(
        self, opening: Sequence[str], functions: Sequence[Function], unsolved: Sequence[str]
    ) -> str:
        dialect = self._probe.dialect
        own = [each for each in functions if not dialect.is_usual(each)]
        stubs = [dialect.stub(op, *_STUBS[op]) for op in unsolved]
        comment = "\n".join(f"{dialect.comment} {line}" for line in opening)
        return dialect.binding(comment, own, stubs) if own or stubs else ""


def _is_program(source: Source) -> bool:
    if source.language == "cpp":
        return bool(re.search(r"\bmain\s*\(", uncommented(source)))
    tree = parse(source.text)
    acting = (ast.If, ast.For, ast.While, ast.Try, ast.Expr)
    statements = [each for each in (tree.body if tree else ()) if isinstance(each, acting)]
    return any(isinstance(node, ast.Call) for each in statements for node in ast.walk(each))


def _about_card(form: CardForm, *, is_class: bool) -> Sentence:
    def spelt(value: int | str, holder: str | None) -> str:
        if holder is None:
            return f'`"{value}"`' if isinstance(value, str) else str(value)
        return f"`{value}`"

    made = f"A card is made by `{form.label}`" if is_class else f"A card is a plain `{form.label}`"
    return Sentence(
        "{made}. Aces are {ace}, twos are {two} and clubs are {clubs}.",
        made=made,
        ace=spelt(form.ranks.values[0], form.ranks.holder),
        two=spelt(form.ranks.values[1], form.ranks.holder),
        clubs=spelt(form.suits.values[0], form.suits.holder),
    )


def _about_hand(judge: Judge) -> Sentence:
    hand = judge.hand
    made = "is made from its five cards"
    if hand.apart or hand.rigging:
        made = "deals itself from a deck" if hand.rigging else "gets its cards one by one"
    if judge.classifier:
        name = judge.classifier[0].word
        return Sentence("A hand {made}, and `{name}` gives its category.", made=made, name=name)
    name = [*judge.questions.values()][-1].word
    template = "A hand {made}, and each category has a question, such as `{name}`."
    return Sentence(template, made=made, name=name)
