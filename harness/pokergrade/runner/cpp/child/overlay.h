// The hooks that the overlay puts at the top of the student's methods, on the same line:
//
//     if (pokergrade::intercepts(OP)) return pokergrade::answered(OP, [&] { return isFlush(); });
//
// Each calls the method again, which then runs as written, and watches or alters what comes back.
// Calls that one hooked method makes to another are left alone.
#pragma once

#include "driver.h"

#define POKERGRADE_ASSERT(...) ((__VA_ARGS__) ? void() : pokergrade::failed(__LINE__))

namespace pokergrade {

// Defined in overlay_glue.cpp, with the binding.
void make_card(int card, void* into);
void read_card(const void* card, int& rank, int& suit);

struct Inside {
    explicit Inside(int op) { enter(op); }
    ~Inside() { leave(); }
};

// A planted fault of kind 1 makes the answer no, of kind 2 yes, and of kind 3 the opposite.
template <class Call>
bool answered(int op, Call call) {
    Inside inside(op);
    if (muted(op)) return false;
    long before = planted(op) ? printed() : 0;
    bool answer = (proceed(), call());
    bool given = planted(op) == 3 ? !answer : planted(op) ? planted(op) == 2 : answer;
    // A method that prints its answer would print the wrong one.
    if (planted(op)) saw_answer(answer, printed() - before);
    return given;
}

template <class Call>
auto counted(int op, Call call) -> decltype(call()) {
    Inside inside(op);
    auto number = (proceed(), call());
    return planted(op) ? static_cast<decltype(call())>(static_cast<int>(number) ^ 1) : number;
}

template <class Call>
auto written(int op, Call call) -> decltype(call()) {
    Inside inside(op);
    auto text = (proceed(), call());
    return planted(op) ? "?" : text;
}

template <class Call>
auto shuffled(int op, Call call) -> decltype(call()) {
    Inside inside(op);
    if (planted(op) || muted(op)) return decltype(call())();
    return proceed(), call();
}

template <class Call>
auto dealt(int op, Call call) -> decltype(call())& {
    Inside inside(op);
    auto& card = *new auto((proceed(), call()));
    int rigged = planted(op) ? 20 : next_deal();
    if (rigged >= 0) make_card(rigged, &card);
    return card;
}

template <class Call>
auto added(int op, Call call, const void* hand, const void* card) -> decltype(call()) {
    Inside inside(op);
    int rank = -1, suit = -1;
    read_card(card, rank, suit);
    saw_added(hand, rank, suit);
    return proceed(), call();
}

}  // namespace pokergrade

namespace std {

// Stands in for uniform_int_distribution in a three-card program, so that it draws our cards.
template <class Number = int>
struct pokergrade_distribution {
    Number low, high;
    explicit pokergrade_distribution(Number a = 0, Number b = 0x7FFFFFFE) : low(a), high(b) {}
    template <class Engine>
    Number operator()(Engine& engine) const {
        int ours = pokergrade::draw_below(high - low + 1);
        return low + (pokergrade::as_launched() ? engine() % (high - low + 1) : ours);
    }
    void reset() {}
    Number min() const { return low; }
    Number max() const { return high; }
};

// Stands in for an engine whose numbers are used directly, as in `engine() % 52`.
struct pokergrade_engine {
    unsigned long long state = 0;
    pokergrade_engine() {}
    template <class Number, class = decltype(Number() + 0)>
    explicit pokergrade_engine(Number number) : state(number) {}
    template <class Sequence, class = decltype(&Sequence::size)>
    explicit pokergrade_engine(Sequence& sequence) { sequence.generate(&state, &state + 1); }
    template <class... Seed>
    void seed(Seed&&... given) { *this = pokergrade_engine(given...); }
    unsigned operator()() { return pokergrade::draw_from(state); }
};

}  // namespace std
