// Joins the driver to the binding. The grader defines HAS_x for each operation that can be built,
// and CAUSES as the reason, for each operation, why it cannot.

#include "makers_glue.cpp"

namespace pokergrade {

#ifdef HAS_card
static MadeCard* cards[2048];
// Which card each slot holds, from 1, where the grader chose it.
static int faces[2048];
#endif
#ifdef HAS_deck
static MadeDeck* decks[256];
#endif
#ifdef HAS_hand
static Filling* hands[256];

static auto& hand_in(int slot) {
    if (!hands[slot]->hand) unclear();
    return *hands[slot]->hand;
}
#endif

#ifdef EXTRAS
static void* object_in(int kind, int slot, const void* type) {
#ifdef HAS_card
    if (kind == a_card && type == type_of<MadeCard>()) return cards[slot];
#endif
#ifdef HAS_deck
    if (kind == a_deck && type == type_of<MadeDeck>()) return decks[slot];
#endif
#ifdef HAS_hand
    if (kind == a_hand && type == type_of<Plain<decltype(hand_in(0))>>()) return __builtin_addressof(hand_in(slot));
#endif
    return nullptr;
}

static void* slot_for(int kind, int slot, const void* type) {
#ifdef HAS_card
    if (kind == a_card && type == type_of<MadeCard>()) return faces[slot] = 0, &cards[slot];
#endif
#ifdef HAS_deck
    if (kind == a_deck && type == type_of<MadeDeck>()) return &decks[slot];
#endif
#ifdef HAS_hand
    if (kind == a_hand && type == type_of<Plain<decltype(hand_in(0))>>()) return &(hands[slot] = new Filling)->hand;
#endif
    return nullptr;
}
#endif

static long perform(int op, int at, int other) {
    switch (op) {
#ifdef HAS_card
    case op_card: {
        int rank = other ? other - 1 : at % 13 + 1, suit = at % 52 / 13;
        faces[at] = rank >= 1 && rank <= 13 ? suit * 13 + rank : 0;
        return POKERGRADE_MAKE(cards[at], binding::card(rank, suit));
    }
#endif
#ifdef HAS_default_card
    case op_default_card: return faces[at] = 0, POKERGRADE_MAKE(cards[at], binding::default_card());
#endif
#ifdef HAS_rank
    case op_rank: return binding::rank(*cards[at]);
#endif
#ifdef HAS_suit
    case op_suit: return binding::suit(*cards[at]);
#endif
#ifdef HAS_text
    case op_text: return tell([=] { return binding::text(*cards[at]); });
#endif
#ifdef HAS_equal
    case op_equal: return binding::equal(*cards[at], *cards[other]);
#endif
#ifdef HAS_deck
    case op_deck: return POKERGRADE_MAKE(decks[at], binding::deck());
#endif
#ifdef HAS_shuffle
    case op_shuffle: return binding::shuffle(*decks[at]), 0;
#endif
#ifdef HAS_deal
    case op_deal: return faces[other] = 0, POKERGRADE_MAKE(cards[other], binding::deal(*decks[at]));
#endif
#ifdef HAS_size
    case op_size: return binding::size(*decks[at]);
#endif
#ifdef HAS_is_empty
    case op_is_empty: return binding::is_empty(*decks[at]);
#endif
#ifdef HAS_hand
    case op_hand: return delete hands[at], hands[at] = nullptr, hands[at] = new Filling, 1;
#endif
#ifdef HAS_add
    case op_add: return hands[at]->add(*cards[other], faces[other] - 1), 0;
#endif
#ifdef HAS_royal_flush
    case op_royal_flush: return binding::royal_flush(hand_in(at));
#endif
#ifdef HAS_straight_flush
    case op_straight_flush: return binding::straight_flush(hand_in(at));
#endif
#ifdef HAS_four_of_a_kind
    case op_four_of_a_kind: return binding::four_of_a_kind(hand_in(at));
#endif
#ifdef HAS_full_house
    case op_full_house: return binding::full_house(hand_in(at));
#endif
#ifdef HAS_flush
    case op_flush: return binding::flush(hand_in(at));
#endif
#ifdef HAS_straight
    case op_straight: return binding::straight(hand_in(at));
#endif
#ifdef HAS_three_of_a_kind
    case op_three_of_a_kind: return binding::three_of_a_kind(hand_in(at));
#endif
#ifdef HAS_two_pair
    case op_two_pair: return binding::two_pair(hand_in(at));
#endif
#ifdef HAS_one_pair
    case op_one_pair: return binding::one_pair(hand_in(at));
#endif
#ifdef HAS_category
    case op_category: return tell([=] { return binding::category(hand_in(at)); });
#endif
#ifdef HAS_classify
    case op_classify: return tell([=] { return binding::classify(at, other, int(operand())); });
#endif
#ifdef EXTRAS
    EXTRAS
#endif
    }
    static const int causes[] = {CAUSES};
    blocked(causes[op]);
}

}  // namespace pokergrade

int main() { return pokergrade::serve(pokergrade::perform); }
