// How to use this course's classes. Operations that are not here are done the usual way.

PlayingCard card(int rank, int suit) { return PlayingCard("CDHS"[suit], rank == 1 ? 14 : rank); }
PlayingCard default_card() { return card(1, 3); }
int rank(PlayingCard& card) { return card.value() == 14 ? 1 : card.value(); }
int suit(PlayingCard& card) { return std::string("CDHS").find(card.suit()); }
std::string text(PlayingCard& card) { return card.name(); }
bool equal(PlayingCard& card, PlayingCard& other) { return card.name() == other.name(); }

Pack deck() { return Pack(); }
void shuffle(Pack& pack) { pack.mix(); }
PlayingCard deal(Pack& pack) { return pack.draw(); }
int size(Pack& pack) { return pack.left(); }
bool is_empty(Pack& pack) { return pack.left() == 0; }

Hand hand() { return Hand(); }
void add(Hand& hand, PlayingCard& card) { hand.take(card); }
bool straight_flush(Hand& hand) { return hand.hasStraightFlush(); }
bool four_of_a_kind(Hand& hand) { return hand.hasFourOfAKind(); }
bool full_house(Hand& hand) { return hand.hasFullHouse(); }
bool flush(Hand& hand) { return hand.hasFlush(); }
bool straight(Hand& hand) { return hand.hasStraight(); }
bool three_of_a_kind(Hand& hand) { return hand.hasThreeOfAKind(); }
bool two_pair(Hand& hand) { return hand.hasTwoPair(); }
bool one_pair(Hand& hand) { return hand.hasOnePair(); }
