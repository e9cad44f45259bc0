"""The check of the five-card program, on hands that the student's own methods get right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pokergrade.assignments.five_card.asking import wrong_answers
from pokergrade.assignments.five_card.dealing import deals_in_one_order, new_deck
from pokergrade.assignments.five_card.deck import deck_verdict
from pokergrade.assignments.five_card.naming import CLAIM, UNREAD, claim_of
from pokergrade.assignments.five_card.output import reporting
from pokergrade.assignments.five_card.printed import cards_printed, own_texts
from pokergrade.assignments.five_card.questions import question_answers, unanswering
from pokergrade.assignments.five_card.reading import Round
from pokergrade.assignments.five_card.rigging import (
    TELLING_PAIRS,
    RoundPlan,
    deals_in,
    hands_in,
    is_unwatched,
    muted,
    round_plans,
)
from pokergrade.assignments.five_card.shuffle import shuffle_verdict
from pokergrade.assignments.five_card.unwritten import unwritten
from pokergrade.checks.exam import Exam, stopped, verdict_of
from pokergrade.checks.programs import failed_run, find_programs, lines_of, no_program, screen_of
from pokergrade.checks.wording import place_of
from pokergrade.poker.cards import Card, Hand, Pair, codes
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.result import Finding, Kind, Sentence, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import BUILDING, BUILT
from pokergrade.runner.calls import building, call
from pokergrade.runner.program import Case, Program, Transcript
from pokergrade.runner.project import BuildFailed
from pokergrade.runner.replies import Blocked

_HANDS_A_CATEGORY = 3
_REAL_DEALS = 150
_FIRST_UNRIGGED, _UNRIGGED = 2, 16
_TOP_OF_THE_DECK = 13
_MOST_PLANS = 12
_NO_HANDS = Finding(
    message="The program is judged on hands that your own classes get right, and there are none "
    "yet."
)


@dataclass(frozen=True)
class _Attempt:
    """A program, and one way through its prompts."""

    exam: Exam
    program: Program
    plan: RoundPlan


def check_dealing_program(exam: Exam, criterion: Criterion) -> Verdict:
    """It shuffles, deals two hands, and prints the first category and the cards of each."""
    if not (paths := find_programs(exam)):
        return stopped("forfeit", no_program(exam))
    verdicts = []
    for path in paths:
        verdicts.append(_judge_file(exam, path))
        if not verdicts[-1].findings:
            break
    best = max(verdicts, key=lambda each: sum(group.passed for group in each.groups))
    if best.standing in ("blocked", "forfeit") and (cause := _unwritten_part(exam)):
        return stopped("blocked", cause)
    return best


def _unwritten_part(exam: Exam) -> Finding | None:
    """What no program can do without, if it was never written."""
    can_build = BUILDING not in exam.once(question_answers).halted
    has_deck = not exam.student.job.binding.text or any(
        each.check in ("deck", "shuffle") for each in exam.rubric.criteria
    )
    ops = ["deal"] * has_deck + ["add"] * can_build
    return next(filter(None, (unwritten(exam, op) for op in ops)), None)


def _judge_file(exam: Exam, path: str) -> Verdict:
    pairs = exam.once(_chosen_pairs)
    exam.once(deals_in_one_order)  # While the driver of the classes still runs.
    program, verdicts = Program(exam.student, path, muted=exam.once(muted)), []
    try:
        for plan, run in islice(round_plans(exam, program), 5 * _MOST_PLANS):
            attempt = _Attempt(exam, program, plan)
            if isinstance(run.failure, Blocked):
                return stopped("blocked", run.failure.cause)
            if not pairs:
                return _without_hands(exam)
            dealt = plan.places or plan.printed or len(hands_in(exam, run)) >= 2
            verdict = _judge(attempt, pairs) if dealt else _undealt(attempt, run)
            verdicts.append(verdict.model_copy(update={"printed": screen_of(exam, run)}))
            if (
                program.exhausted
                or not verdicts[-1].findings
                or sum(bool(each.groups) for each in verdicts) >= _MOST_PLANS
            ):
                break
    except BuildFailed as unbuilt:
        return stopped("blocked", unbuilt.cause)
    return max(
        verdicts,
        key=lambda each: (sum(group.passed for group in each.groups), each.standing == "manual"),
    )


def _without_hands(exam: Exam) -> Verdict:
    """The hands may be right after all, where they could not be built or their names read."""
    batch, rows = exam.once(question_answers).tiers.batches[0]
    unread = exam.student.job.binding.has_classifier and (rows[:, CLAIM] == UNREAD).any()
    if unread or (
        exam.student.job.binding.hand_from == "deck"
        and isinstance(failure := exam.student.run(building(batch.hand(0))).failure, Blocked)
        and failure.cause.kind is Kind.UNCLEAR
    ):
        message = "The grader could not judge the hands, so a person should run the program."
        return stopped("manual", Finding(message=message, kind=Kind.UNCLEAR))
    return stopped("blocked", _NO_HANDS)


def _undealt(attempt: _Attempt, run: Transcript) -> Verdict:
    exam, case = attempt.exam, Case(attempt.plan.lines)
    if run.failure:
        return stopped("forfeit", failed_run(exam, attempt.program, case, run))
    unseen = not run.count("added") and (deals_in(run) >= 10 or len(lines_of(run.pieces)) > 1)
    if unseen and is_unwatched(exam, run) and 5 <= deals_in(run) < 10:
        unseen = len(set(cards_printed(exam, run))) >= 10
    if run.count("wants") or unseen:
        message = "The grader could not follow how this program deals, so a person should run it."
        return stopped(
            "manual", Finding(message=message, kind=Kind.UNCLEAR, output=screen_of(exam, run))
        )
    message = "The program does not deal five cards to each of two players."
    return stopped("forfeit", Finding(message=message, output=screen_of(exam, run)))


def _judge(attempt: _Attempt, pairs: Sequence[Pair]) -> Verdict:
    exam, program, plan = attempt.exam, attempt.program, attempt.plan
    if plan.places:
        cases = [plan.case(pair) for pair in pairs]
    else:
        cases = [Case(plan.lines, reseed=number) for number in range(_REAL_DEALS)]
    rounds, crashes, answering = [], [], _answering(exam)
    for case, run in zip(cases, program.run(cases), strict=True):
        hands = plan.hands(exam, case, run)
        stuck = next((each for each in QUESTIONS if each.id == run.stuck_in), None)
        if stuck is not None and not (stuck in answering and _own_methods_agree(exam, hands)):
            continue
        if run.stuck_in == "category" and not (hands and _own_methods_agree(exam, hands)):
            continue
        if run.failure:
            crashes.append((case, run, hands))
        elif len(hands) == 2:
            rounds.append(Round((hands[0], hands[1]), run))
    report = reporting(exam, rounds, lambda hands: _own_methods_agree(exam, hands))
    found = {"shuffles one deck, and deals from it": list(_badly_dealt(attempt, rounds))}
    found |= report.found
    found["shows both players' cards"] = list(_cards_unshown(attempt, rounds))
    found["runs to its end"] = [
        failed_run(exam, program, case, run, hands[0] if len(hands) == 1 else ())
        for case, run, hands in crashes[:1]
    ]
    if not rounds:
        findings = found["runs to its end"] or [_NO_HANDS]
        return Verdict(standing="forfeit" if crashes else "blocked", findings=tuple(findings))
    dealing = "each category dealt to each player" if plan.places else "the hands that it dealt"
    tried = f"{len(cases)} runs, with {dealing}"
    verdict = verdict_of(found, tried, "manual" if report.unsure else "scored")
    return verdict.model_copy(update={"promise_broken": report.names_none})


def _answering(exam: Exam) -> list[FiveCard]:
    return [each for each in QUESTIONS if each not in exam.once(unanswering)]


def _chosen_pairs(exam: Exam) -> list[Pair]:
    """Each player gets some hands of each category, beside a hand of another."""
    found, answering = exam.once(question_answers), _answering(exam)
    pool: dict[int, list[Hand]] = {}
    for batch, answers in found.tiers.batches[:2]:
        right = ~wrong_answers(batch, answers)[:, answering].any(axis=1)
        right &= answers[:, BUILDING] == BUILT
        for category in (*filter(exam.rubric.oracle.asks_for, answering), FiveCard.HIGH_CARD):
            rows = np.flatnonzero(right & (batch.category == category))[:40]
            pool.setdefault(category, []).extend(map(batch.hand, rows))
    kinds = [hands for hands in pool.values() if hands]
    pairs = []
    for turn in range(_HANDS_A_CATEGORY):
        for at, hands in enumerate(kinds):
            first, others = (
                hands[2 * turn % len(hands)],
                kinds[(at + 1 + turn % max(len(kinds) - 1, 1)) % len(kinds)],
            )
            apart = (
                each for each in (*others[2 * turn + 1 :], *others) if not set(each) & set(first)
            )
            pairs += [(first, second) for second in islice(apart, 1)]
    return pairs


def _own_methods_agree(exam: Exam, hands: Sequence[Hand]) -> bool:
    """Whether the classes are right about these hands, held together in a new process.

    A hand of a category that the course lacks has many right names, so nothing is held against it.
    """
    oracle = exam.rubric.oracle
    if not all(oracle.asks_for(oracle.category_of(hand)) for hand in hands):
        return False
    calls = [each for slot, hand in enumerate(hands) for each in building(hand, slot)]
    exam.student.restart()
    if exam.student.job.binding.has_classifier:
        naming = [call("category", slot) for slot in range(len(hands))]
        names = exam.student.run([*calls, *naming]).values[len(calls) :]
        claims = [claim_of(exam.rubric, *each) for each in zip(hands, names, strict=False)]
        return claims == list(map(exam.rubric.oracle.category_of, hands))
    asked = [
        (slot, question, question == category)
        for slot, category in enumerate(map(exam.rubric.oracle.category_of, hands))
        for question in _answering(exam)
        if question <= category
    ]
    run = exam.student.run([*calls, *(call(question.id, slot) for slot, question, _ in asked)])
    return run.values[len(calls) :] == [right for _, _, right in asked]


def _badly_dealt(attempt: _Attempt, rounds: Sequence[Round]) -> Iterator[Finding]:
    """Judged with no rig. A deck that shuffles itself, or is shuffled another way, will do."""
    exam = attempt.exam
    cases = [Case(attempt.plan.lines, reseed=n) for n in range(_UNRIGGED)]
    runs = attempt.program.run(cases[:_FIRST_UNRIGGED])
    deals = [attempt.plan.hands(exam, *each) for each in zip(cases, runs, strict=False)]
    steps = [p.text or "shuffle" for p in runs[0].pieces if p.kind in ("enter", "shuffled")]
    called = "shuffle" in steps[: steps.index("deal") + 1 if "deal" in steps else None]
    # Where the hands depend on more than one shuffle, they share a card only now and then.
    one_shuffle = called and steps.count("shuffle") == 1 and exam.once(deals_in_one_order)
    if not (attempt.plan.places and one_shuffle and _all_differ(deals)):
        runs += attempt.program.run(cases[_FIRST_UNRIGGED:])
        deals = [attempt.plan.hands(exam, *each) for each in zip(cases, runs, strict=True)]
    # A fault of the deck itself has its own criterion.
    sound = not (exam.once(deck_verdict).findings or exam.once(shuffle_verdict).findings)
    varies = deals[1:] != deals[:-1] if deals[0] else len({run.screen() for run in runs}) > 1
    deck = exam.once(new_deck)
    top = {deck.reader.cards.get(face) for face in deck.faces[:_TOP_OF_THE_DECK]}
    unmoved = bool(deals[0]) and all(card in top for hand in deals[0] for card in hand)
    if rounds and not varies and (not called or (sound and unmoved)):
        message = (
            "The program does not shuffle the deck that it deals from, so the hands never change."
        )
        yield Finding(message=message, output=screen_of(exam, runs[0]))
    for hands, run in zip(deals, runs, strict=True):
        if sound and (both := _dealt_to_both(attempt, hands, run)):
            message = (
                "Both players were dealt the same card. Deal from one deck, and not from copies "
                "of it."
            )
            yield Finding(message=message, cards=codes(both), output=screen_of(exam, run))
            return


def _all_differ(deals: Sequence[Sequence[Hand]]) -> bool:
    """Whether each run gave each of the two players a hand of their own."""
    return len({hand for hands in deals for hand in hands}) == 2 * len(deals)


def _dealt_to_both(attempt: _Attempt, hands: Sequence[Hand], run: Transcript) -> list[Card]:
    if len(hands) == 2 or not (attempt.plan.printed and attempt.plan.places):
        return sorted(set(hands[0]) & set(hands[1])) if len(hands) == 2 else []
    # A round of ten different cards tells how often the program mentions each.
    [rigged] = attempt.program.run([attempt.plan.case(TELLING_PAIRS[0])])
    usual, printed = (Counter(cards_printed(attempt.exam, each)) for each in (rigged, run))
    if len(usual) != 10 or len(set(usual.values())) > 1 or printed.total() != usual.total():
        return []
    return sorted(card for card, count in printed.items() if count == usual.total() // 5)


def _cards_unshown(attempt: _Attempt, rounds: Sequence[Round]) -> Iterator[Finding]:
    """A card is shown if it can be recognised, or if the output changes with it."""
    exam = attempt.exam
    for each in rounds[-3:]:
        printed = "\n".join(lines_of(piece for piece in each.run.pieces if piece.inside != "add"))
        for player, hand in enumerate(each.hands):
            # The student's own texts take a new driver, so the usual spellings are tried first.
            unusual = [card for card in hand if place_of(card, printed) is None]
            own = exam.once(own_texts) if unusual else {}
            missing = [card for card in unusual if place_of(card, printed, own.get(card)) is None]
            if missing and not all(_output_follows(attempt, each, card) for card in missing):
                yield Finding(
                    message=Sentence(
                        "The program does not print all of player {player}'s cards.",
                        player=player + 1,
                    ),
                    cards=codes(hand),
                    output=screen_of(exam, each.run),
                )
                return


def _output_follows(attempt: _Attempt, played: Round, card: int) -> bool:
    """Whether the output changes with the card's rank, and with its suit."""
    if not attempt.plan.places:
        return True
    category_of = attempt.exam.rubric.oracle.category_of
    used = {each for hand in played.hands for each in hand}
    before = [category_of(hand) for hand in played.hands]
    for alike in (range(card % 13, 52, 13), range(card - card % 13, card - card % 13 + 13)):
        swaps = (_swapped(played.hands, card, other) for other in alike if other not in used)
        if pair := next((each for each in swaps if list(map(category_of, each)) == before), None):
            [run] = attempt.program.run([attempt.plan.case(pair)])
            if _printed_by_program(run) == _printed_by_program(played.run):
                return False
    return True


def _swapped(hands: Pair, old: Card, new: Card) -> Pair:
    first, second = (tuple(new if card == old else card for card in hand) for hand in hands)
    return first, second


def _printed_by_program(run: Transcript) -> list[str]:
    return lines_of(piece for piece in run.pieces if piece.inside in (None, "text"))
