from cards import Deck, Hand

CATEGORIES = [
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
    "one_pair",
]

deck = Deck()
deck.shuffle()
for _ in range(2):
    hand = Hand()
    for _ in range(5):
        hand.add_card(deck.deal_card())
    print(next((name for name in CATEGORIES if getattr(hand, f"has_{name}")()), "high card"), hand)
