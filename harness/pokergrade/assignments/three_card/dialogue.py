"""One way to give a three-card program its cards, and how well it goes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from pokergrade.assignments.three_card.reading import Said, said_in
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import common_lines, lines_of, without_boilerplate
from pokergrade.checks.wording import Vocabulary, shows, vocabulary
from pokergrade.poker.cards import Hand, parse_hand
from pokergrade.poker.naming import names_for
from pokergrade.poker.oracle import Oracle
from pokergrade.poker.three_card import ThreeCard
from pokergrade.runner.program import STOP, Case, Program, Transcript
from pokergrade.runner.replies import Overran, Raised

# Two legal hands of each result. None holds a number that a menu is likely to accept, or the first
# or last card, which a mistaken draw may never give.
PROBES = tuple(
    parse_hand(cards)
    for two in (
        ("7D 7H 7S", "JD JS JH"),
        ("9D 9S 4H", "5S QD QH"),
        ("QD KD AD", "QH KH AH"),
        ("5H 6H 7H", "9D 10D JD"),
        ("2H 6H 10H", "3S 8S JS"),
        ("5D 6S 7H", "8S 9H 10D"),
        ("2D 6S 10H", "4H 9S QD"),
    )
    for cards in two
)
NAMED = len(PROBES) - 2
"""The probes whose result must be named, which are all but those with nothing."""
TYPED = {"lines": "\n", "spaces": " ", "commas": ","}
DRAWN_WHOLE = ("drawn", "second draw")
DRAWN = (*DRAWN_WHOLE, "rank, suit", "suit, rank", "ranks, suits", "suits, ranks")
_ANY_DIVISOR = 51 * 52 * 53
_PLAIN = Vocabulary({})
_NOT_OUR_TYPING = ("NameError", "UnboundLocalError", "AttributeError", "TypeError")
_VERDICT_WORDS = {"you", "have", "got", "your", "hand", "is", "result", "sorry", ":", "="}
_HURRY = 16
"""A run that is known to hang after its result is first given this part of the time."""


@dataclass(frozen=True)
class Dialogue:
    """One way to give a program its cards."""

    before: tuple[str, ...]
    """What is typed first."""
    manner: str
    after: tuple[str, ...] = ()
    more_draws: bool = False
    """Whether it may go on drawing random numbers after the cards."""
    lowest: int = 0
    """The card, or the rank if that is drawn apart, which it makes of a drawn 0."""
    by_remainder: bool = False
    """Whether our numbers give the card when divided by 51, 52 or 53, and not when scaled."""

    def case(self, hand: Hand, reseed: int = 0) -> Case:
        """The run that gives it this hand."""
        typed = TYPED[self.manner].join(map(str, hand)).split("\n") if self.manner in TYPED else []
        cards = [card - self.lowest + _ANY_DIVISOR * self.by_remainder for card in hand]
        ranks, suits = [card % 13 for card in cards], [card // 13 for card in hand]
        draws = {
            "drawn": cards,
            "second draw": [0, *cards],
            "rank, suit": [n for card in zip(ranks, suits, strict=True) for n in card],
            "suit, rank": [n for card in zip(suits, ranks, strict=True) for n in card],
            "ranks, suits": ranks + suits,
            "suits, ranks": suits + ranks,
        }.get(self.manner, [])
        last = () if self.more_draws else (STOP,)
        return Case((*self.before, *typed, *self.after), (*draws, *last), reseed=reseed)

    def reply(self, transcript: Transcript, words: Vocabulary) -> list[str]:
        """The lines printed from the first card on."""
        kind, skip = ("typed", len(self.before)) if self.manner in TYPED else ("draw", 0)
        starts = [at for at, piece in enumerate(transcript.pieces) if piece.kind == kind]
        pieces = transcript.pieces[starts[skip] :] if len(starts) > skip else ()
        first = lines_of(takewhile(lambda piece: piece.kind != "more", pieces))
        # Having called the cards illegal, a program may draw others and name those.
        return (
            first if said_in(first, words).result == ThreeCard.ILLEGAL_INPUT else lines_of(pieces)
        )


class HandRuns:
    """Runs a program on hands, and waits for a hang only once for each result."""

    def __init__(self, exam: Exam, program: Program, dialogue: Dialogue) -> None:
        self._exam, self._program, self._dialogue = exam, program, dialogue
        self.hung: dict[int, tuple[Hand, Transcript]] = {}
        """For some results, a run that never came to its answer."""
        self.lingered: dict[int, tuple[Hand, Transcript]] = {}
        """For some results, a run that gave its answer and then never ended."""

    def of(
        self, hands: Sequence[Hand], pace: float | None = None, *, lingering: bool = False
    ) -> dict[Hand, Transcript] | None:
        """The runs, or None if they average over `pace` seconds.

        The hands of a result that hung are left out. So are those of one that lingered, unless
        `lingering`.
        """
        runs: dict[Hand, Transcript] = {}
        while waiting := [hand for hand in hands if hand not in runs and not self._aside(hand)]:
            cases = [self._dialogue.case(hand) for hand in waiting]
            found = self._program.run(cases, pace, stop_at_overrun=True)
            runs.update(zip(waiting, found, strict=False))
            if found and isinstance(found[-1].failure, Overran):
                self._set_aside(waiting[len(found) - 1], found[-1])
            elif len(found) < len(waiting):
                return None
        for hand in hands if lingering and self.lingered else ():
            if hand not in runs and self._result(hand) not in self.hung:
                runs[hand] = self._hurried(hand)
        return runs

    def answered(self, hand: Hand, run: Transcript) -> bool:
        """Whether a run that overran had come to its answer."""
        words = vocabulary(self._exam.rubric)
        if self._result(hand) == ThreeCard.NOTHING and len(self.lingered) > 1:
            return True  # Such a hand needs no name, and the program hangs whatever it says.
        said = said_in(self._dialogue.reply(run, words), words)
        return bool(said.lines or said.either_way) or (
            said.result == self._result(hand) == ThreeCard.NOTHING
        )

    def _result(self, hand: Hand) -> int:
        return self._exam.rubric.oracle.category_of(hand)

    def _aside(self, hand: Hand) -> bool:
        return bool(aside := self.hung | self.lingered) and self._result(hand) in aside

    def _set_aside(self, hand: Hand, run: Transcript) -> None:
        (self.lingered if self.answered(hand, run) else self.hung)[self._result(hand)] = hand, run

    def _hurried(self, hand: Hand) -> Transcript:
        """The shorter limit only saves time: a run that it may have cut short is made again."""
        hasty, case = Program(self._exam.student, self._program.path), self._dialogue.case(hand)
        hasty.seconds /= _HURRY
        [run], (_, usual) = hasty.run([case]), self.lingered[self._result(hand)]
        if isinstance(run.failure, Overran) and len(lines_of(run.pieces)) < len(
            lines_of(usual.pieces)
        ):
            [run] = self._program.run([case])
            if isinstance(run.failure, Overran):
                self._set_aside(hand, run)
        return run


@dataclass(frozen=True)
class DialogueTrial:
    """How a dialogue went on the probe hands."""

    dialogue: Dialogue
    runs: HandRuns
    transcripts: Sequence[Transcript]
    boilerplate: Counter[str]
    said: Sequence[Said]
    agreed: int
    """How many results it named rightly."""

    @classmethod
    def of(cls, exam: Exam, program: Program, dialogue: Dialogue) -> "DialogueTrial":
        """Run the probes. A run that hung stands for both hands of its result."""
        words, runs = vocabulary(exam.rubric), HandRuns(exam, program, dialogue)
        rights = [exam.rubric.oracle.category_of(hand) for hand in PROBES]
        found = runs.of(PROBES, lingering=True) or {}
        transcripts = [
            found.get(hand) or runs.hung[right][1]
            for hand, right in zip(PROBES, rights, strict=True)
        ]
        replies = [dialogue.reply(run, words) for run in transcripts]
        sound = [reply for reply, run in zip(replies, transcripts, strict=True) if not run.failure]
        boilerplate = _boilerplate(sound or replies, words)
        said = [said_in(without_boilerplate(boilerplate, reply), words) for reply in replies]
        agreed = _agreed(exam.rubric.oracle, said)
        return cls(dialogue, runs, transcripts, boilerplate, said, agreed)

    @property
    def outputs(self) -> list[str]:
        """What it printed for each probe."""
        return ["\n".join(lines_of(run.pieces)) for run in self.transcripts]

    @property
    def shows_cards(self) -> bool:
        """Whether our cards can be recognised in most runs."""
        return 2 * sum(map(shows, PROBES, self.outputs)) > len(PROBES)

    @property
    def mostly_right(self) -> bool:
        """Whether it names so many results rightly that no other dialogue need be tried."""
        return 4 * self.agreed >= 3 * NAMED

    @property
    def misdrawn(self) -> bool:
        """Whether it makes other cards of our numbers, in a way that we cannot follow."""
        if self.dialogue.manner in TYPED:
            return False
        bounds = [piece.text for piece in self.transcripts[0].pieces if piece.kind == "draw"]
        if self.dialogue.manner in DRAWN_WHOLE:
            odd = bounds[-3:] in (["51", "50", "49"], ["53", "52", "51"])
        else:
            odd = bool(set(bounds) & {"3", "5", "12", "14"})
        one_more = [[card + 1 for card in hand] for hand in PROBES]
        shifted = 2 * sum(map(shows, one_more, self.outputs)) > len(PROBES)
        unlike = len(set(self.outputs)) > 1 and (shifted or not self.mostly_right)
        return odd or (unlike and not self.shows_cards)

    @property
    def took_cards(self) -> bool:
        """Whether the program surely worked on our cards, so its answers can be judged."""
        first, runs = self.transcripts[0], self.transcripts
        if self.misdrawn:
            return False
        if 3 * self.agreed >= NAMED:
            return True
        if self.dialogue.after and not self.agreed:
            return False  # Our blind answer to a later prompt may have called the round off.
        if any(
            isinstance(run.failure, Raised) and run.failure.kind == "ValueError" for run in runs
        ):
            return False  # It could not read what we typed.
        if self.dialogue.more_draws or any(run.count("more") or run.count("wants") for run in runs):
            return self.agreed > 0 and self.shows_cards
        case = self.dialogue.case(PROBES[0])
        all_taken = (
            first.count("typed") == len(case.lines) and first.count("draw") == len(case.draws) - 1
        )
        refused = any("illegal_input" in _PLAIN.claims(line) for line in self.boilerplate)
        varies = len(set(self.outputs)) > 1
        varies |= isinstance(first.failure, Raised) and first.failure.kind in _NOT_OUR_TYPING
        return (
            all_taken
            and not (refused and not self.agreed)
            and (varies or self.dialogue.manner in ("lines", "drawn"))
        )

    @property
    def merit(self) -> tuple[int, ...]:
        """Higher for a better dialogue."""
        sound = sum(not run.failure for run in self.transcripts)
        return self.took_cards, self.shows_cards, self.agreed, len(set(self.outputs)), sound


def _agreed(oracle: Oracle, said: Sequence[Said]) -> int:
    """How many probes are named rightly, out of `NAMED`.

    Where a course lacks some results, those that it has stand for all, unless they are also
    given to hands with nothing.
    """
    named, needed = [], []
    for hand, answer in zip(PROBES[:NAMED], said, strict=False):
        names = names_for(oracle, oracle.category_of(hand))
        right = any(map(answer.holds, names - {ThreeCard.NOTHING}))
        named.append(right or answer.holds(oracle.with_royal.category_of(hand)))
        if ThreeCard.NOTHING not in names:
            needed.append(named[-1])
    if not needed or any(each.named - {ThreeCard.NOTHING} for each in said[NAMED:]):
        return sum(named)
    return max(sum(named), NAMED * sum(needed) // len(needed))


def _boilerplate(replies: Sequence[Sequence[str]], words: Vocabulary) -> Counter[str]:
    """The lines in all replies but those of one result, on which a program may stop early."""
    everywhere = common_lines(replies)
    shared = everywhere.copy()
    for start in range(0, len(replies), 2) if len(replies) == len(PROBES) else ():
        shared |= common_lines([*replies[:start], *replies[start + 2 :]])
    # A lone "High card" after other results is no banner. Its `else` is missing, or misplaced.
    naming = said_in(list(shared), words)
    others = any(words.claims(line) for reply in replies for line in reply if line not in shared)
    if others and naming.named == {ThreeCard.NOTHING} and len(naming.lines) == 1:
        for line in [line for line in shared if words.claims(line)]:
            if line not in everywhere or naming.lines[0].frame <= _VERDICT_WORDS:
                del shared[line]
    return shared
