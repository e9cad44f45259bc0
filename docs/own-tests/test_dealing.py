"""These use only the assignment's own interface, so they suit Python and C++ alike."""


def test_ten_players(new_deck, new_hand):
    """Dealing ten hands leaves two cards."""
    deck = new_deck()
    deck.shuffle()
    for _ in range(10):
        hand = new_hand()
        for _ in range(5):
            hand.add_card(deck.deal_card())
    assert len(deck) == 2


def test_queen(student, new_deck):
    """A deck holds one queen of hearts."""
    deck, queen = new_deck(), student.Card(12, student.Card.HEARTS)
    assert [deck.deal_card() for _ in range(52)].count(queen) == 1
