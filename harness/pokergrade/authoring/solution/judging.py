"""Finds the card, the hand and the questions or the classifier that agree most with the oracle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from pokergrade.authoring.solution.answers import Answers, Naming, Sample, category_in
from pokergrade.authoring.solution.cards import CardForm
from pokergrade.authoring.solution.decks import DeckForm
from pokergrade.authoring.solution.dialects import Code, Function, literal
from pokergrade.authoring.solution.hands import HandForm, Hands
from pokergrade.authoring.solution.probe import RAISED, Outcome, Probe, Trial
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.oracle import Category

_ROUNDS = (1, 4, 20, 120)
"""How many of the likeliest ways to make a card have been tried after each round."""
_MOST_TRIALS = 4000
_SURE = 0.9
"""The skill that a question needs when its name does not say what it is."""
Pairing = tuple[CardForm, HandForm]


@dataclass(frozen=True)
class Judge:
    """One way to have hands judged, and how it did."""

    card: CardForm
    hand: HandForm
    answers: Mapping[Category, Answers]
    skills: Mapping[Category, float]
    questions: Mapping[Category, Function] = field(default_factory=dict)
    classifier: tuple[Function, Naming] | None = None

    @property
    def skill(self) -> float:
        """A royal flush counts for little, as a course may have none."""
        return sum(n * (0.05 if "royal" in each.id else 1) for each, n in self.skills.items())


class Search:
    """Goes on to less likely candidates only while no way is flawless."""

    def __init__(
        self, probe: Probe, hands: Hands, sample: Sample, decks: Sequence[DeckForm]
    ) -> None:
        self._probe, self._hands, self._sample = probe, hands, sample
        self._forms = cache(lambda card: hands.forms(card, decks))
        self._questions = cache(hands.questions)
        self._skill = cache(sample.skill)
        self._asked = [each for each in sample.categories[:-1] if "illegal" not in each.id]

    def best(self, cards: Sequence[CardForm]) -> Judge | None:
        """None if nothing tells even one category."""
        for kind in dict.fromkeys(card.type for card in cards):
            for form in self._forms(kind):
                self._probe.expect([form.whole, *(form.rigging or ())])
                self._probe.expect(self._questions(form.type, kind))
        judges: list[Judge] = []
        for start, end in zip((0, *_ROUNDS), _ROUNDS, strict=False):
            tried = [(card, form) for card in cards[start:end] for form in self._forms(card.type)]
            pairings = self._possible(tried)
            judges += self._judges(pairings)
            if start <= 1 and not self._flawless(judges):
                ready = [(c, each) for c, form in pairings for each in self._hands.prepared(form)]
                judges += self._judges(ready)
            if self._flawless(judges):
                break
        if not (judges := [each for each in judges if each.skill >= _SURE]):
            return None
        # With its ranks shifted by one, a right solution can pass for one with other rules.
        first = max(judges, key=self._merit)
        shifted = [(each, first.hand) for each in cards if each.write == first.card.write]
        near = [pair for pair in shifted if pair[0].evidence > first.card.evidence - 0.2]
        return max(first, *self._judges(near), key=self._merit)

    def category(self, judge: Judge) -> tuple[Function, dict[str, tuple[str, ...]]]:
        """The binding's `category`, and the wordings that its names need."""
        assert judge.classifier
        (function, naming), dialect = judge.classifier, self._probe.dialect
        code, learnt = function.code, dict(naming.learnt)
        words: dict[str, tuple[str, ...]] = {}
        if function.returns != "auto":  # A C++ enum, whose members the probe gave by name.
            steps = code.steps
            for member in self._hands.members(function.gives):
                name = member.rpartition("::")[2]
                meant = learnt.get(f"s:{name}", self._sample.named(f"s:{name}"))
                label = literal(name if meant is None else meant.label)
                steps = tuple(step.replace(literal(name), label) for step in steps)
            code = code._replace(steps=steps)
        elif any(each.startswith("i:") for each in learnt):
            if naming.divisor > 1:
                code = code.giving(f"{code.value} {dialect.divide} {naming.divisor}")
            code = dialect.named(code, self._numbered(learnt))
        else:
            for answer, meant in learnt.items():
                if answer != "b:0" and any(map(str.isalnum, answer[2:])):
                    words[meant.id] = (*words.get(meant.id, ()), answer[2:].strip())
            if learnt.get("b:0", last := self._sample.categories[-1]) != last:
                code = code.giving(f"{code.value} or {literal(learnt['b:0'].label)}")
        returns = "void" if function.gives == "void" else dialect.text
        return replace(function, op="category", code=code, returns=returns), words

    def _numbered(self, learnt: Mapping[str, Category]) -> dict[str, str]:
        """Where the numbers count up or down, a category that was never given has one too."""
        numbers = {int(name[2:]): each for name, each in learnt.items() if name[:2] == "i:"}
        for sign in (1, -1):
            if len(offsets := {number - sign * each for number, each in numbers.items()}) == 1:
                listed = (each for each in self._sample.categories[1:])
                inside = [each for each in listed if each >= min(numbers.values()) - 1]
                numbers |= {min(offsets) + sign * each: each for each in inside}
        names = {str(number): numbers[number].label for number in sorted(numbers)}
        return names | ({"None": learnt["b:0"].label} if "b:0" in learnt else {})

    def _merit(self, judge: Judge) -> float:
        """Questions tell a student more than a classifier does, so they win a tie.

        So does an ace at both ends, which no shifted ranks could give by chance.
        """
        straight = self._asked[-1] if self._sample.size == 3 else FiveCard.STRAIGHT
        both = self._skill(straight, judge.answers.get(straight, ()), "both") == 1
        extra = 0.06 * bool(judge.questions) + 0.004 * both
        return round(judge.skill + judge.card.evidence + extra, 6)

    def _flawless(self, judges: Sequence[Judge]) -> bool:
        return any(each.skill >= len(self._asked) - 1 for each in judges)

    def _possible(self, pairings: Sequence[Pairing]) -> list[Pairing]:
        size, rows = self._sample.size, self._sample.rows[:4]
        outcomes = self._probe.run([Trial(h.steps(c.function, size), rows) for c, h in pairings])
        return [p for p, each in zip(pairings, outcomes, strict=True) if each != [RAISED] * 4]

    def _judges(self, pairings: Sequence[Pairing]) -> Iterator[Judge]:
        asked = [(p, q) for p in pairings for q in self._questions(p[1].type, p[0].type)]
        said: dict[Pairing, dict[Function, Outcome]] = {}
        for _ in range(2):  # A result that has parts is asked for again, part by part.
            asked, parts = asked[:_MOST_TRIALS], []
            trials = [
                Trial((*hand.steps(card.function, self._sample.size), question), self._sample.rows)
                for (card, hand), question in asked
            ]
            for (pairing, question), outcome in zip(asked, self._probe.run(trials), strict=True):
                said.setdefault(pairing, {})[question] = outcome
                parts += [(pairing, each) for each in _parts(question, outcome)]
            asked = parts
        for pairing, outcomes in said.items():
            if self._sample.size == 5:
                yield self._by_questions(pairing, outcomes)
            yield from self._by_classifier(pairing, outcomes)

    def _by_questions(self, pairing: Pairing, outcomes: Mapping[Function, Outcome]) -> Judge:
        found: dict[Category, tuple[float, float, Function, Answers]] = {}
        for question, outcome in outcomes.items():
            if set(outcome) == {RAISED} or any(each[:2] in ("s:", "e:") for each in outcome):
                continue
            answers = tuple(each not in (RAISED, "b:0", "i:0") for each in outcome)
            named = category_in(question.word)
            for category in self._asked if named is None else {named} & {*self._asked}:
                skill = self._skill(category, answers)
                merit = skill + 0.3 * (named is not None) + 0.01 * (outcome[0][0] == "b")
                if (named is not None or skill >= _SURE) and merit > found.get(category, [-1])[0]:
                    found[category] = merit, skill, question, answers
        return Judge(
            *pairing,
            {each: found[each][3] for each in sorted(found)},
            {each: found[each][1] for each in found},
            {each: replace(found[each][2], op=each.id, returns="bool") for each in sorted(found)},
        )

    def _by_classifier(self, pairing: Pairing, said: Mapping[Function, Outcome]) -> Iterator[Judge]:
        """Those that give names come first, and then those that return them."""
        namings = [(q, naming) for q in said if (naming := self._sample.naming(said[q]))]
        namings.sort(
            key=lambda pair: (
                pair[0].gives == "void" or "print" in pair[0].word,
                len(pair[1].learnt),
            )
        )
        for question, naming in namings:
            answers = {
                category: tuple(each == category for each in naming.given)
                for category in self._sample.categories[:-1]
            }
            skills = {each: self._skill(each, answers[each]) for each in self._asked}
            if said[question][0].startswith("e:"):
                question = replace(
                    question, code=question.code.giving(f"{question.code.value}.name")
                )
            if sum(skills.values()) >= len(self._asked) / 3:
                yield Judge(*pairing, answers, skills, classifier=(question, naming))


def _parts(question: Function, outcome: Outcome) -> Iterator[Function]:
    compound = next((each for each in outcome if each.startswith("*:")), "")
    for suffix in compound[2:].split()[:8]:
        value = question.code.value + suffix
        yield replace(question, code=Code(value, question.code.steps))
