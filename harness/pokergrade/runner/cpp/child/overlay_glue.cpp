// Lets the overlay's hooks make and read cards through the binding.

namespace pokergrade {

#ifdef HAS_card
typedef decltype(binding::card(1, 0)) Made;
#endif

void make_card(int card, void* into) {
#ifdef HAS_card
    new (into) Made(binding::card(card % 13 + 1, card / 13));
#endif
}

void read_card(const void* card, int& rank, int& suit) {
#ifdef HAS_rank
    rank = binding::rank(*static_cast<Made*>(const_cast<void*>(card)));
#endif
#ifdef HAS_suit
    suit = binding::suit(*static_cast<Made*>(const_cast<void*>(card)));
#endif
}

}  // namespace pokergrade
