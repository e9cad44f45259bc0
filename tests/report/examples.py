"""Results built by hand, to stand for what the grader produces."""

from datetime import datetime, timedelta, timezone
from typing import Any

from pokergrade.intake.submission import Source
from pokergrade.poker.cards import FULL_DECK, codes
from pokergrade.result import (
    CriterionResult,
    Diagnosis,
    Finding,
    Group,
    Location,
    Offer,
    Output,
    Penalty,
    Result,
    Slip,
    Status,
)

HAND = Source(
    "poker_hand.py",
    '''"""A hand of five cards.

Author: Ada Quill
"""


class PokerHand:
    def __init__(self):
        self.cards = []

    def ranks(self):
        # The ace counts as 14.
        return sorted(14 if card.rank == 1 else card.rank for card in self.cards)

    def is_straight(self):
        ranks = self.ranks()
        return ranks == list(range(ranks[0], ranks[0] + 5))
''',
    "python",
)
DECK = Source(
    "deck.py",
    """class Deck:
    def deal_card(self):
        print("dealing")
        return self.take(52)

    def take(self, index):
        return self.cards[index]
""",
    "python",
)
SOURCES = (Source("card.py", "class Card:\n    pass\n", "python"), DECK, HAND)

CATEGORIES = (
    "royal_flush",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
    "one_pair",
)
SECRET = "only-for-the-instructor"
AWKWARD = (
    "</pre></code></title><script>document.title='ran'</script><img src=x.png>\"'&amp; ]]> "
    "{{ 7 * 7 }} [bold red]x[/oops] :smile: \x1b[2J\x00\udcff\u202e ♠é漢\n"
    "::error::boom\n  ::warning::boom ##[error]boom " + "W" * 200
)


def criterion(name: str, score: float | None = 6, **fields: Any) -> CriterionResult:
    """A criterion worth 6 points, whose status follows from its score unless one is given."""
    statuses = {6: Status.PASSED, 0: Status.FAILED, None: Status.MANUAL}
    usual = {
        "id": name,
        "title": name.replace("_", " ").capitalize(),
        "group": "behaviour",
        "status": statuses.get(score, Status.PARTIAL),
        "score": score,
        "max_score": 6,
    }
    return CriterionResult(**usual | fields)


def result(*criteria: CriterionResult, **fields: Any) -> Result:
    """A result whose totals follow from its criteria and penalties."""
    taken = sum(penalty.points for penalty in fields.get("penalties", ()))
    usual = {
        "student": "ada_quill",
        "language": "python",
        "rubric": "Five-card poker",
        "toolchain": "Python 3.11.7",
        "criteria": criteria,
        "score": max(sum(each.score or 0 for each in criteria) - taken, 0),
        "max_score": sum(each.max_score for each in criteria),
        "provisional": any(each.score is None for each in criteria),
    }
    return Result(**usual | fields)


def failing(*findings: Finding) -> Result:
    """A result with one criterion, which failed for these reasons."""
    return result(criterion("deck", 0, findings=findings))


def _ace_low(name: str, cards: str, count: int) -> CriterionResult:
    finding = Finding(
        message=f"`is_{name}()` said no to a {name.replace('_', ' ')} with the ace low.",
        cards=tuple(cards.split()),
        call=f"hand.is_{name}()",
        expected="True",
        given="False",
        failed=count,
        tried=count,
        frames=(Location(file="poker_hand.py", line=15, function="is_straight"),),
    )
    groups = (
        Group(name="a straight with the ace low", tried=count, failed=count),
        Group(name="a straight with the ace high", tried=240),
        Group(name="a run that wraps around the ace", side="no", tried=36),
        Group(name="four ranks in a row", side="no", tried=0),
    )
    return criterion(
        name,
        4.5,
        findings=(finding,),
        groups=groups,
        tried="38,000 hands, among them all 7,462 kinds of hand",
        hint=f"Try `is_{name}()` with the ace at either end.",
    )


CRASH = Finding(
    message="`deal_card()` raised `IndexError: list index out of range`.",
    steps=("deck = Deck()", "deck.shuffle()"),
    call="deck.deal_card()",
    frames=(
        Location(file="deck.py", line=4, function="deal_card"),
        Location(file="deck.py", line=7, function="take"),
    ),
    output=Output(text="dealing\ndealing\n", cut=True),
)
NEVER_DEALT = Finding(message="Some cards are never dealt.", cards=codes(FULL_DECK))
SYNTAX_ERROR = Finding(
    message="Python cannot read `poker_hand.py`: a colon is missing.",
    frames=(Location(file="poker_hand.py", line=11),),
)

PERFECT = result(*(criterion(name, tried="38,000 hands") for name in CATEGORIES))
TYPICAL = result(
    criterion("card", tried="all 52 cards", notes=(Finding(message="Cards print in colour."),)),
    criterion("deck", 4, findings=(CRASH, NEVER_DEALT), hint="Deal a whole deck and count."),
    criterion("royal_flush", tried="38,000 hands"),
    _ace_low("straight_flush", "AH 2H 3H 4H 5H", 480),
    criterion("flush", tried="38,000 hands"),
    _ace_low("straight", "AC 2D 3H 4S 5C", 1020),
    criterion("files", group="files"),
    diagnoses=(
        Diagnosis(
            id="ace_not_low",
            message="Your straights don't let the ace be low. `is_straight()` said no to "
            "A♣ 2♦ 3♥ 4♠ 5♣, and to all 1,020 hands like it.",
            criteria=("straight_flush", "straight"),
            example=Finding(message="", cards=("AH", "2H", "3H", "4H", "5H")),
        ),
    ),
    notes=(Finding(message="We graded `deck.py`, not `old/deck.py`."),),
)
BLOCKED = result(
    criterion("card"),
    *(
        criterion(name, 0, status=Status.BLOCKED, findings=(SYNTAX_ERROR,), hint="Look again.")
        for name in CATEGORIES
    ),
)
EMPTY = result(
    *(criterion(name, 0) for name in CATEGORIES),
    student="bo_marsh",
    problem="It is a PDF.",
    language=None,
    toolchain=None,
)
QUALIFIED = result(
    criterion("card"),
    criterion("shuffle", None, status=Status.ERROR, findings=(Finding(message="It broke."),)),
    criterion("layout", None, group="style", automatic=False),
    student="cy_oak",
    penalties=(Penalty(id="file_name", points=2, message="Name the file `project2.py`."),),
    cut_short=True,
    graded_later=10,
    sandboxed=False,
)
HIDDEN = result(
    criterion("card"),
    criterion(
        "extra",
        1.5,
        hidden=True,
        tried=SECRET,
        hint=SECRET,
        groups=(Group(name=SECRET, failed=1),),
        findings=(Finding(message=SECRET, frames=(Location(file="deck.py", line=3),)),),
        notes=(Finding(message=SECRET),),
    ),
)
FIX = (
    "--- deck.py (handed in)\n+++ deck.py (graded)\n@@ -1,2 +1,2 @@\n class Deck:\n"
    "-    def deal_card(self)\n+    def deal_card(self):\n"
)
EVENING = datetime(2026, 10, 2, 21, 30, tzinfo=timezone(timedelta(hours=-4)))
REVIEWED = result(
    criterion("deck", adjusted=True, automatic_score=4, findings=(CRASH,), comment="Fair enough."),
    criterion(
        "layout",
        5,
        automatic=False,
        adjusted=True,
        findings=(Finding(message="A person marks this."),),
    ),
    criterion("card", comment="Neat."),
    student="0042",
    name="Zoë Marsh",
    submitted=EVENING,
    late=True,
    attempt="Attempt 2 of 3 was graded.",
    penalties=(Penalty(id="late", points=1, message="A day late.", comment="Ask next time."),),
    comment="Come and see me.",
    fix=FIX,
    attention=(SECRET,),
)
SLIP = Slip(
    at=Location(file="deck.py", line=2),
    change="A `:` was added.",
    before="    def deal_card(self)",
    after="    def deal_card(self):",
)
_HIGH_ACE = Finding(
    message="It said no to a straight.",
    cards=("AS", "2H", "3D", "4C", "5S"),
    frames=(Location(file="poker_hand.py", line=14),),
    diagnosis="ace",
)
SLIPPED = result(
    criterion("deck"),
    criterion("straight", 3, findings=(_HIGH_ACE,)),
    slips=(SLIP,),
    mended=True,
    penalties=(Penalty(id="slip", points=1, message="A mended copy was graded."),),
    diagnoses=(
        Diagnosis(
            id="ace",
            message="An ace is always 14.",
            criteria=("straight",),
            example=_HIGH_ACE,
            confirmed=True,
        ),
    ),
    offer=Offer(diff=SECRET, score=11, scores={"deck": 6, "straight": 6}),
)

_AWKWARD_FINDING = Finding(
    message=f"It said `{AWKWARD}` and {AWKWARD}",
    cards=("AS", AWKWARD),
    steps=(AWKWARD,),
    call=AWKWARD,
    expected=AWKWARD,
    given=AWKWARD,
    frames=(Location(file=AWKWARD, line=1, function=AWKWARD),),
    output=Output(text=AWKWARD, label=AWKWARD),
)
AWKWARD_SOURCES = (Source(AWKWARD, AWKWARD, "python"),)
AWKWARD_RESULT = result(
    criterion(
        AWKWARD,
        0,
        group=AWKWARD,
        tried=AWKWARD,
        hint=AWKWARD,
        comment=AWKWARD,
        groups=(Group(name=AWKWARD),),
        findings=(_AWKWARD_FINDING,),
        notes=(_AWKWARD_FINDING,),
    ),
    student=AWKWARD,
    name=AWKWARD,
    attempt=AWKWARD,
    comment=AWKWARD,
    attention=(AWKWARD,),
    fix=f"+++ {AWKWARD}\n@@ -0,0 +1 @@\n+{AWKWARD}\n",
    rubric=AWKWARD,
    toolchain=AWKWARD,
    penalties=(Penalty(id=AWKWARD, points=1, message=AWKWARD, comment=AWKWARD),),
    diagnoses=(Diagnosis(id=AWKWARD, message=AWKWARD, criteria=(AWKWARD,), confirmed=True),),
    slips=(Slip(at=_AWKWARD_FINDING.frames[0], change=AWKWARD, before=AWKWARD, after=AWKWARD),),
)

EVERY = {
    "perfect": PERFECT,
    "typical": TYPICAL,
    "blocked": BLOCKED,
    "empty": EMPTY,
    "qualified": QUALIFIED,
    "hidden": HIDDEN,
    "reviewed": REVIEWED,
    "slipped": SLIPPED,
    "awkward": AWKWARD_RESULT,
    "no_criteria": result(),
}
