// Joins the driver to the binding. The grader defines HAS_x for each operation that can be built,
// and CAUSES as the reason, for each operation, why it cannot.

namespace pokergrade {

#define MAKE(slot, value) (delete slot, slot = nullptr, slot = new auto(value), 1)

#ifdef HAS_card
static decltype(binding::card(1, 0))* cards[2048];
#endif
#ifdef HAS_deck
static decltype(binding::deck())* decks[256];
#endif
#ifdef HAS_hand
static decltype(binding::hand())* hands[256];
#endif

static long perform(int op, int at, int other) {
    switch (op) {
#ifdef HAS_card
    case op_card: return MAKE(cards[at], binding::card(other ? other - 1 : at % 13 + 1, at % 52 / 13));
#endif
#ifdef HAS_default_card
    case op_default_card: return MAKE(cards[at], binding::default_card());
#endif
#ifdef HAS_rank
    case op_rank: return binding::rank(*cards[at]);
#endif
#ifdef HAS_suit
    case op_suit: return binding::suit(*cards[at]);
#endif
#ifdef HAS_text
    case op_text: {
        std::string text = binding::text(*cards[at]);
        return say(text.data(), text.size()), 0;
    }
#endif
#ifdef HAS_equal
    case op_equal: return binding::equal(*cards[at], *cards[other]);
#endif
#ifdef HAS_deck
    case op_deck: return MAKE(decks[at], binding::deck());
#endif
#ifdef HAS_shuffle
    case op_shuffle: return binding::shuffle(*decks[at]), 0;
#endif
#ifdef HAS_deal
    case op_deal: return MAKE(cards[other], binding::deal(*decks[at]));
#endif
#ifdef HAS_size
    case op_size: return binding::size(*decks[at]);
#endif
#ifdef HAS_is_empty
    case op_is_empty: return binding::is_empty(*decks[at]);
#endif
#ifdef HAS_hand
    case op_hand: return MAKE(hands[at], binding::hand());
#endif
#ifdef HAS_add
    case op_add: return binding::add(*hands[at], *cards[other]), 0;
#endif
#ifdef HAS_royal_flush
    case op_royal_flush: return binding::royal_flush(*hands[at]);
#endif
#ifdef HAS_straight_flush
    case op_straight_flush: return binding::straight_flush(*hands[at]);
#endif
#ifdef HAS_four_of_a_kind
    case op_four_of_a_kind: return binding::four_of_a_kind(*hands[at]);
#endif
#ifdef HAS_full_house
    case op_full_house: return binding::full_house(*hands[at]);
#endif
#ifdef HAS_flush
    case op_flush: return binding::flush(*hands[at]);
#endif
#ifdef HAS_straight
    case op_straight: return binding::straight(*hands[at]);
#endif
#ifdef HAS_three_of_a_kind
    case op_three_of_a_kind: return binding::three_of_a_kind(*hands[at]);
#endif
#ifdef HAS_two_pair
    case op_two_pair: return binding::two_pair(*hands[at]);
#endif
#ifdef HAS_one_pair
    case op_one_pair: return binding::one_pair(*hands[at]);
#endif
    }
    static const int causes[] = {CAUSES};
    blocked(causes[op]);
}

}  // namespace pokergrade

int main() { return pokergrade::serve(pokergrade::perform); }
