// Makes cards and hands through the binding, for the driver and for the overlay's hooks.
// The grader defines HAS_x for each operation that can be built. HAS_five stands for
// `hand(cards)`, and HAS_dealing for `hand(deck)`.

namespace pokergrade {

#ifdef HAS_card
typedef Plain<decltype(binding::card(1, 0))> MadeCard;
#endif
#ifdef HAS_deck
typedef Plain<decltype(binding::deck())> MadeDeck;
#endif

bool make_card(int card, void* into, const void* type) {
#ifdef HAS_card
    return place(Choice<1>(), [=] { return binding::card(card % 13 + 1, card / 13); }, into, type);
#endif
    return false;
}

// A hand on its way to five cards. It keeps the cards or the deck, which the hand may point into.
#ifdef HAS_hand
#if defined(HAS_five)
static auto hand_of = [](auto&... cards) POKERGRADE_RETURNS(binding::hand(cards...));

struct Filling {
    std::vector<MadeCard> cards;
    Plain<decltype(from_cards(Choice<4>(), hand_of, cards))>* hand = nullptr;
    ~Filling() { delete hand; }

    void add(MadeCard& card, int) {
        if (hand) unclear();
        cards.reserve(5);
        cards.push_back(static_cast<Copied<MadeCard>>(card));
        if (cards.size() == 5) hand = new auto(from_cards(Choice<4>(), hand_of, cards));
    }
};
#elif defined(HAS_dealing)
struct Filling {
    int cards[5], count = 0;
    MadeDeck* deck = nullptr;
    Plain<decltype(binding::hand(*deck))>* hand = nullptr;
    ~Filling() { delete hand, delete deck; }

    void add(MadeCard&, int number) {
        if (count == 5 || number < 0) unclear();
        cards[count++] = number;
        if (count < 5) return;
        deck = new auto(binding::deck());
        begin_dealing(cards);
        auto* dealt = new auto(binding::hand(*deck));
        end_dealing();
        hand = dealt;
    }
};
#else
struct Filling {
    Plain<decltype(binding::hand())>* hand = new auto(binding::hand());
    ~Filling() { delete hand; }
#ifdef HAS_add
    void add(MadeCard& card, int) { binding::add(*hand, card); }
#endif
};
#endif
#endif

}  // namespace pokergrade
