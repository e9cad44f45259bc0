// The hooks that the overlay puts at the top of the student's functions, on the same line:
//
//     if (pokergrade::intercepts(OP)) return pokergrade::answered(OP, [&] { return isFlush(); });
//
// Each calls the function again, which then runs as written, and watches or alters what comes back.
// Calls that one hooked function makes to another are left alone.
#pragma once

#include <type_traits>

#include "driver.h"

#define POKERGRADE_ASSERT(...) ((__VA_ARGS__) ? void() : pokergrade::failed(__LINE__))

namespace pokergrade {

// Defined in the glue, with the binding. The first two do nothing with a type that is no card.
bool make_card(int card, void* into, const void* type);
void read_card(const void* card, const void* type, int& rank, int& suit);
void classify_sample(const int* five);

struct Inside {
    explicit Inside(int op) { enter(op); }
    ~Inside() { leave(); }
};

template <class Call>
using Result = decltype(std::declval<Call>()());
template <class Value>
constexpr bool is_number = std::is_arithmetic<Value>::value || std::is_enum<Value>::value;

// A planted fault of kind 1 makes the answer no, of kind 2 yes, and of kind 3 the opposite.
template <class Call>
Result<Call> answered(int op, Call call) {
    Inside inside(op);
    if constexpr (is_number<Result<Call>>) {
        if (muted(op)) return Result<Call>();
        if (planted(op)) {
            long before = printed();
            auto answer = (proceed(), call());
            bool yes = static_cast<bool>(answer), given = planted(op) == 3 ? !yes : planted(op) == 2;
            // A method that prints its answer would print the wrong one.
            saw_answer(yes, printed() - before);
            return given == yes ? answer : static_cast<Result<Call>>(given);
        }
    }
    return proceed(), call();
}

template <class Call>
Result<Call> spoilt(int op, Call call) {
    typedef Result<Call> Value;
    Inside inside(op);
    if constexpr (std::is_void<Value>::value) {
        if (planted(op)) return print("?");
    } else if constexpr (is_number<Value>) {
        if (planted(op)) return static_cast<Value>(static_cast<int>((proceed(), call())) ^ 1);
    } else if constexpr (std::is_convertible<const char*, std::decay_t<Value>>::value) {
        if (planted(op)) return proceed(), call(), *new std::decay_t<Value>("?");
    }
    return proceed(), call();
}

template <class Call, class Stream>
Result<Call> streamed(int op, Call call, Stream& stream) {
    Inside inside(op);
    if (planted(op)) return static_cast<Result<Call>>(stream.put('?'));
    return proceed(), call();
}

template <class Call>
Result<Call> shuffled(int op, Call call) {
    Inside inside(op);
    if constexpr (std::is_void<Result<Call>>::value || is_number<Result<Call>>) {
        if (planted(op) || muted(op)) return Result<Call>();
    }
    return proceed(), call();
}

// Puts our card in the place of one that was dealt. False if this is no card, and points to none.
template <class Value>
bool rig(int card, Value& dealt, long) {
    typedef std::remove_cv_t<Value> Plain;
    return make_card(card, const_cast<Plain*>(__builtin_addressof(dealt)), type_of<Plain>());
}

template <class Value>
auto rig(int card, Value& dealt, int) -> decltype(void(&*dealt), !dealt) {
    if constexpr (std::is_pointer<Value>::value) {
        // The deck keeps its own card, as the program may deal it again.
        typedef std::decay_t<decltype(*dealt)> Card;
        if constexpr (std::is_copy_constructible<Card>::value) {
            if (dealt && !dealing_to_hand()) dealt = new Card(*dealt);
        }
    }
    return dealt && (rig(card, *dealt, 0L) || rig(card, dealt, 0L));
}

// The card is what the call returns, or else what it leaves in `out`.
template <class Call, class... Out>
Result<Call> dealt(int op, Call call, Out&... out) {
    typedef std::decay_t<Result<Call>> Value;
    Inside inside(op);
    auto choose = [op](auto&... given) {
        int card = planted(op) ? 20 : next_deal();
        if (card >= 0 && !(rig(card, given, 0) || ...) && dealing_to_hand()) unclear();
    };
    if constexpr (std::is_void<Value>::value) {
        proceed(), call(), choose(out...);
    } else if constexpr (std::is_reference<Result<Call>>::value) {
        auto& top = (proceed(), call());
        Value& card = dealing_to_hand() ? const_cast<Value&>(top) : *new Value(top);
        return choose(card, out...), card;
    } else {
        // A hand gets its cards without the student's deal, so a fault in that costs it nothing.
        alignas(Value) char room[sizeof(Value)];
        if (dealing_to_hand() && make_card(upcoming_deal(), room, type_of<Value>())) {
            Value &made = *reinterpret_cast<Value*>(room), card(static_cast<Value&&>(made));
            return made.~Value(), next_deal(), static_cast<Value&&>(card);
        }
        Value card = (proceed(), call());
        choose(card, out...);
        return card;
    }
}

template <class Value>
const void* address(const Value& value) { return __builtin_addressof(value); }
template <class Value>
const void* address(Value* const& value) { return value; }

template <class Call, class Hand, class Card>
Result<Call> added(int op, Call call, const Hand& hand, const Card& card) {
    Inside inside(op);
    int rank = -1, suit = -1;
    read_card(__builtin_addressof(card), type_of<Card>(), rank, suit);
    if (rank < 0) read_card(address(card), type_of<std::decay_t<std::remove_pointer_t<Card>>>(), rank, suit);
    saw_added(address(hand), rank, suit);
    return proceed(), call();
}

// Values that cannot be compared count as different.
template <class Value>
bool same(const Value&, const Value&, long) { return false; }
template <class Value>
auto same(const Value& one, const Value& other, int) -> decltype(bool(one == other)) {
    if constexpr (std::is_convertible<Value, const char*>::value) return !__builtin_strcmp(one, other);
    return one == other;
}

// What a classifier returns, or else what it prints.
template <class Call>
auto verdict(Call call) {
    if constexpr (std::is_void<Result<Call>>::value) {
        begin_capture(), proceed(), call();
        return static_cast<const char*>(__builtin_strdup(end_capture()));
    } else {
        return proceed(), call();
    }
}

// A planted fault gives hands of its kind the verdict on another kind. A verdict that differs
// between two hands of one kind does not show the kind, so every hand then gets the wrong one.
template <class Call>
Result<Call> classified(int op, Call call) {
    typedef decltype(verdict(call)) Verdict;
    static Verdict *last, *first, *second, *wrong;
    static bool sampled;
    Inside inside(op);
    if (!planted(op)) return proceed(), call();
    if (!sampled) {
        sampled = true;
        auto on = [](int kind, int which) { return last = nullptr, sample(classify_sample, kind, which), last; };
        int kind = planted(op) - 1;
        first = on(kind, 0), second = on(kind, 1), wrong = on(kind == 9 ? 8 : 9, 0);
    }
    Verdict* given = last = new Verdict(verdict(call));
    if (sampling()) {
        begin_capture();
    } else if (first && second && wrong) {
        if (same(*given, *first, 0) || !same(*first, *second, 0)) given = wrong;
    }
    if constexpr (std::is_void<Result<Call>>::value) print(*given);
    else return *given;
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
