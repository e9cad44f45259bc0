from otter.test_files import test_case

OK_FORMAT = False

name = "deck"


@test_case(points=1)
def test_deck(hand_suite):
    hand_suite.check_deck()
