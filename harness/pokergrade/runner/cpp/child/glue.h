// The templates that fit the driver to whatever types a binding takes and returns.
// They are apart from the glue so that an error in one is reported at the line that uses it.
#pragma once

#include <new>
#include <string>
#include <type_traits>

#include "driver.h"

#ifdef HAS_five
#include <array>
#include <vector>
#endif

namespace pokergrade {

template <class Value>
using Plain = std::decay_t<Value>;

// Of two overloads that fit, the one with the higher number is taken.
template <int number>
struct Choice : Choice<number - 1> {};
template <>
struct Choice<0> {};

#define POKERGRADE_RETURNS(...) -> decltype(__VA_ARGS__) { return __VA_ARGS__; }
#define POKERGRADE_MAKE(slot, ...) (delete slot, slot = nullptr, slot = new auto(__VA_ARGS__), 1)

// Replies with the text that a call returns, or else with what it prints.
template <class Call>
auto tell(Call call) -> std::enable_if_t<std::is_void<decltype(call())>::value, long> {
    return begin_capture(), call(), say_captured(), 0;
}

template <class Call>
auto tell(Call call) -> std::enable_if_t<!std::is_void<decltype(call())>::value, long> {
    std::string text(call());
    return say(text.data(), text.size()), 0;
}

template <class Card>
using Copied = std::conditional_t<std::is_copy_constructible<Card>::value, Card&, Card&&>;

// Makes a card in memory that awaits one of this type, which may be what the binding's points to.
template <class Make>
auto place(Choice<0>, Make make, void* into, const void* type) {
    return type == type_of<Plain<decltype(make())>>() && new (into) auto(make());
}

template <class Make>
auto place(Choice<1>, Make make, void* into, const void* type)
    -> decltype(Plain<decltype(*make())>(*make()), true) {
    if (type != type_of<Plain<decltype(*make())>>()) return place(Choice<0>(), make, into, type);
    return new (into) auto(*make());
}

#ifdef HAS_five
// Passes five cards in the form that the binding's `hand` takes.
template <class Hand, class Card>
auto from_cards(Choice<4>, Hand hand, std::vector<Card>& five) POKERGRADE_RETURNS(hand(five))
template <class Hand, class Card>
auto from_cards(Choice<3>, Hand hand, std::vector<Card>& five)
    POKERGRADE_RETURNS(hand(*reinterpret_cast<Card(*)[5]>(five.data())))
template <class Hand, class Card>
auto from_cards(Choice<2>, Hand hand, std::vector<Card>& five)
    POKERGRADE_RETURNS(hand(*reinterpret_cast<std::array<Card, 5>*>(five.data())))
template <class Hand, class Card>
auto from_cards(Choice<1>, Hand hand, std::vector<Card>& five)
    POKERGRADE_RETURNS(hand(five[0], five[1], five[2], five[3], five[4]))
#endif

}  // namespace pokergrade
