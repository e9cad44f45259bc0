// The default binding: how each operation is done with the student's C++ code.
// A rubric's own binding defines only the functions that differ from these.
// The grader includes the student's headers, and defines SUIT() to name a suit's constant.

// Ranks run from 1 (ace) to 13, and suits from 0 (clubs) to 3 (spades).
Card card(int rank, int suit) {
    return Card(rank, suit == 0   ? SUIT(CLUBS)
                      : suit == 1 ? SUIT(DIAMONDS)
                      : suit == 2 ? SUIT(HEARTS)
                                  : SUIT(SPADES));
}
Card default_card() { return Card(); }
int rank(Card& card) { return static_cast<int>(card.getRank()); }
int suit(Card& card) {
    return card.getSuit() == SUIT(CLUBS)      ? 0
           : card.getSuit() == SUIT(DIAMONDS) ? 1
           : card.getSuit() == SUIT(HEARTS)   ? 2
           : card.getSuit() == SUIT(SPADES)   ? 3
                                              : -1;
}
std::string text(Card& card) { return card.toString(); }
bool equal(Card& card, Card& other) { return card == other; }

Deck deck() { return Deck(); }
void shuffle(Deck& deck) { deck.shuffle(); }
Card deal(Deck& deck) { return deck.dealCard(); }
int size(Deck& deck) { return deck.size(); }
bool is_empty(Deck& deck) { return deck.isEmpty(); }

PokerHand hand() { return PokerHand(); }
void add(PokerHand& hand, Card& card) { hand.addCard(card); }
bool royal_flush(PokerHand& hand) { return hand.isRoyalFlush(); }
bool straight_flush(PokerHand& hand) { return hand.isStraightFlush(); }
bool four_of_a_kind(PokerHand& hand) { return hand.isFourOfAKind(); }
bool full_house(PokerHand& hand) { return hand.isFullHouse(); }
bool flush(PokerHand& hand) { return hand.isFlush(); }
bool straight(PokerHand& hand) { return hand.isStraight(); }
bool three_of_a_kind(PokerHand& hand) { return hand.isThreeOfAKind(); }
bool two_pair(PokerHand& hand) { return hand.isTwoPair(); }
bool one_pair(PokerHand& hand) { return hand.isOnePair(); }
