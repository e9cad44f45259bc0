from otter.test_files import test_case

OK_FORMAT = False

name = "hands"


@test_case(points=1)
def test_hands(hand_suite):
    hand_suite.check_hands()
