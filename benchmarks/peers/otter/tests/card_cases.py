from otter.test_files import test_case

OK_FORMAT = False

name = "card"


@test_case(points=1)
def test_card(hand_suite):
    hand_suite.check_card()
