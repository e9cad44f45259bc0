// Lets the overlay's hooks read cards, and try the classifier, through the binding.

#include "makers_glue.cpp"

namespace pokergrade {

void read_card(const void* card, const void* type, int& rank, int& suit) {
#ifdef HAS_card
    if (type != type_of<MadeCard>()) return;
#endif
#ifdef HAS_rank
    rank = binding::rank(*static_cast<MadeCard*>(const_cast<void*>(card)));
#endif
#ifdef HAS_suit
    suit = binding::suit(*static_cast<MadeCard*>(const_cast<void*>(card)));
#endif
}

void classify_sample(const int* five) {
#ifdef HAS_category
    Filling filling;
    for (int place = 0; place < 5; place++) {
        auto* card = new auto(binding::card(five[place] % 13 + 1, five[place] / 13));
        filling.add(*card, five[place]);
    }
    begin_capture();
    binding::category(*filling.hand);
#endif
}

}  // namespace pokergrade
