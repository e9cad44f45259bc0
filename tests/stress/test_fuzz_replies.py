"""Whatever a child replies or a program prints, reading it gives a result."""

import json
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import strategies as st

from pokergrade.assignments.five_card.output import reporting
from pokergrade.assignments.five_card.reading import Round
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.assignments.three_card.dialogue import Dialogue
from pokergrade.assignments.three_card.reading import SILENT, WordUse, refusal_in, said_in
from pokergrade.checks.programs import lines_of
from pokergrade.checks.wording import other_words, ranks_named, shows, vocabulary
from pokergrade.poker.cards import parse_hand
from pokergrade.poker.three_card import ThreeCard
from pokergrade.result import Finding
from pokergrade.runner.batches import categories, shuffles
from pokergrade.runner.budget import Budget
from pokergrade.runner.objects import PythonObjects, RequestFailed
from pokergrade.runner.program import Piece, Transcript, read_transcript
from pokergrade.runner.python.loading import follow
from pokergrade.runner.replies import Crashed, Failure, Raised, Reply, parse_line, read_reply
from pokergrade.runner.session import Exchange
from pokergrade.runner.student import CallFailed, Student
from stress.fuzzing import altered, fuzz, odd_text, sentences, spliced

RUBRIC = load_rubric("five-card")
WORDS = vocabulary(RUBRIC)
CAUSES = [Finding(message="`card.py` has a syntax error.")]
FRAMES = [["card.py", 3, "rank"], ["deck.py", 9, None]]
REPLIES = [
    {"raised": "ValueError", "text": "no", "frames": FRAMES, "lineage": "ValueError"},
    {"missing": "Card"},
    {"blocked": 0},
    {"overran": FRAMES},
    {"value": {"held": 1, "kind": "Card"}, "after": [{"list": [1]}]},
    {"gone": True},
    "Flush",
    7,
]
EVENTS = [
    {"running": ["card.py", 3, 0]},
    {"running": None},
    {"input": True},
    {"mended": 0},
    {"at": ["card.py", 3, 0], "syntax": "expected ':'"},
    {"at": ["card.py", 3, 0], "raised": "ModuleNotFoundError", "text": "x", "frames": FRAMES},
]
odd_bytes = odd_text.map(str.encode) | st.binary(max_size=4)


def lines(samples):
    whole = altered(samples).map(lambda value: json.dumps(value).encode())
    return whole | spliced([json.dumps(each).encode() for each in samples], odd_bytes)


def replying(replies=b"", ended=None):
    """A student whose driver gives these replies to any request."""
    driver = SimpleNamespace(
        alive=True, exchange=lambda *_: Exchange(replies, b"", ended), close=lambda: None
    )
    project = SimpleNamespace(causes=CAUSES, start=lambda: driver, explain=lambda *both: both)
    workspace = SimpleNamespace(mask=bytes, budget=Budget(), filled=False)
    job = SimpleNamespace(
        rubric=RUBRIC, seed=0, workspace=workspace, layout=SimpleNamespace(sources=())
    )
    return Student(project, job)


@fuzz(lines(REPLIES))
def test_a_reply(line):
    reply = read_reply(parse_line(line), CAUSES)
    assert isinstance(reply, Reply)
    Finding(message="", frames=getattr(reply, "frames", ())).model_dump_json()


@fuzz(st.lists(lines(EVENTS), max_size=4))
def test_an_account_of_loading(events):
    for cause in follow(b"\n".join(events), {("card.py", 3, 0): "does not finish"}, ()).causes:
        assert len(cause.model_dump_json()) < 100_000


@fuzz(st.tuples(lines(REPLIES), st.sampled_from([None, Crashed("ended")])))
def test_a_reply_about_an_object(exchange):
    try:
        assert "value" in PythonObjects(replying(*exchange), None).perform("find", ["Card"])
    except RequestFailed as failed:
        assert isinstance(failed.failure, Failure)


@pytest.mark.parametrize(
    ("replies", "names", "halted_at"),
    [
        (b'"Flush"\n{"raised": "X"}\n"Pair"\n', ["Flush", None, "Pair"], None),
        (b'"Flush"\n\xff\n"Pair"\n"spare"\n', ["Flush", None, "Pair"], None),
        (b'"Flush"\n"Pa', ["Flush"], 1),
        (b"", [], 0),
    ],
)
def test_the_names_of_many_hands(replies, names, halted_at):
    given, halt = categories(replying(replies, Crashed("ended")), np.zeros((3, 5), np.uint8), 1)
    assert (given, halt and halt.row) == (names, halted_at)


@fuzz(spliced([b"0123\n3210\n1032\n0\n", b'0123\n{"blocked": 0}\n'], odd_bytes))
def test_shuffled_decks(replies):
    with suppress(CallFailed):
        assert shuffles(replying(replies), 3, 4).orders.shape == (3, 4)


kinds = st.sampled_from(b"enter leave threw blocked unloaded raised typed draw more test".split())
details = st.sampled_from([b"", b"import", b"0", b"3"]) | lines(REPLIES) | lines(EVENTS)
events = st.builds(lambda *parts: b"\x1e%s %s\x1f" % parts, kinds, details)


@fuzz(st.tuples(st.lists(events | odd_bytes, max_size=6), st.sampled_from([None, Crashed("x")])))
def test_a_transcript(run):
    transcript = read_transcript(b"".join(run[0]), 0, run[1], replying())
    assert isinstance(transcript.failure, Failure | None)
    assert all(line.strip() for line in lines_of(transcript.pieces))
    for manner in ("lines", "drawn"):
        assert isinstance(Dialogue((), manner).reply(transcript, WORDS), list)


printed = sentences(
    [
        "Player 1",
        "Player 2:",
        "flush",
        "Straight",
        "royal",
        "three of a kind",
        "full house",
        "two pair",
        "pair",
        "High Card",
        "illegal",
        "bad hand",
        "no",
        "not a",
        "or",
        "yes",
        "checking for",
        "AS",
        "10 of Hearts",
        "K♠",
        "wins",
        "\n",
        "\n",
    ]
)


@fuzz(st.lists(printed, min_size=1, max_size=3))
def test_a_three_card_answer(answers):
    said = [said_in(answer.splitlines(), WORDS) for answer in answers]
    said += filter(None, [refusal_in(Raised("ValueError", answers[0]), WORDS)])
    counts = {(number, ThreeCard.ILLEGAL_INPUT + number): 1 for number in range(len(said))}
    words = WordUse(said, counts)
    assert all(0 <= words.meaning(each).result < SILENT for each in said)


@fuzz(printed)
def test_cards_in_output(text):
    assert set(ranks_named(text)) <= set(range(13))
    assert shows([39], f"{text} AS")
    assert "hearts" not in other_words(text)


HANDS = ["2S 5S 9S JS KS", "2H 2D 9C JD KH", "3H 4D 5C 6D 7H", "AH 4C 8D JC QH", "QC QD QS 3C 3D"]


@fuzz(st.lists(printed, min_size=4, max_size=4))
def test_a_five_card_programs_output(outputs):
    hands = list(map(parse_hand, HANDS))
    rounds = [
        Round((hands[at], hands[at + 1]), Transcript([Piece("text", text, None)], 0, None))
        for at, text in enumerate(outputs)
    ]
    exam = SimpleNamespace(rubric=RUBRIC, student=replying())
    found = reporting(exam, rounds, lambda _: True).found
    assert [len(findings) <= 1 for findings in found.values()] == [True, True]
