"""The 30-hand suite for check50. The classes are imported, which is cheaper than a process."""

import os
import sys

import check50
import check50.py


def run(part):
    check50.include("hand_suite.py")
    sys.path.insert(0, os.getcwd())
    try:
        getattr(check50.py.import_("hand_suite.py"), part)()
    except Exception as error:
        raise check50.Failure(repr(error)) from error


@check50.check()
def card():
    """Card keeps its rank and suit"""
    run("check_card")


@check50.check()
def deck():
    """Deck deals and shuffles 52 cards"""
    run("check_deck")


@check50.check()
def hands():
    """PokerHand is right about 30 hands"""
    run("check_hands")
