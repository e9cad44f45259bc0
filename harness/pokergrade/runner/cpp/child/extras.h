// Calls a function of the binding that is no built-in operation. See runner/objects.py.
//
// The operands are the slots for a new card, deck and hand, and then each argument: its kind and
// its numbers. The reply is a letter for the kind of the result, and then its value.
#pragma once

#include <cstdio>
#include <tuple>
#include <utility>

#include "glue.h"

namespace pokergrade {

enum ArgumentKind { a_card, a_deck, a_hand, a_number, a_fraction, a_text };

// Defined in glue.cpp. Each is null if objects of that kind have another type.
static void* object_in(int kind, int slot, const void* type);
static void* slot_for(int kind, int slot, const void* type);

template <class Type>
struct Argument {
    Type* given = nullptr;

    Argument() {
        int kind = operand();
        long long number = operand();
        if (kind <= a_hand) given = static_cast<Type*>(object_in(kind, number, type_of<Type>()));
        if constexpr (std::is_pointer<Type>::value) {
            const void* type = type_of<Plain<std::remove_pointer_t<Type>>>();
            void* object = kind <= a_hand ? object_in(kind, number, type) : nullptr;
            if (object) given = new Type(static_cast<Type>(object));
        }
        if constexpr (std::is_arithmetic<Type>::value || std::is_enum<Type>::value) {
            if (kind == a_number) given = new Type(static_cast<Type>(number));
        }
        if constexpr (std::is_floating_point<Type>::value) {
            double fraction;
            __builtin_memcpy(&fraction, &number, sizeof fraction);
            if (kind == a_fraction) given = new Type(fraction);
        }
        if (kind != a_text) return;
        std::string& text = *new std::string;
        while (number--) text += static_cast<char>(operand());
        if constexpr (std::is_same<Type, std::string>::value) given = &text;
        if constexpr (std::is_same<Type, const char*>::value) given = new Type(text.c_str());
        if constexpr (std::is_same<Type, char>::value) given = text.size() == 1 ? &text[0] : nullptr;
    }
};

template <class Call>
std::string result_of(Call call, const int* slots) {
    typedef Plain<decltype(call())> Result;
    if constexpr (std::is_void<Result>::value) {
        return call(), "n";
    } else if constexpr (std::is_same<Result, bool>::value) {
        return call() ? "b1" : "b";
    } else if constexpr (std::is_same<Result, char>::value) {
        return {'s', call()};
    } else if constexpr (std::is_integral<Result>::value || std::is_enum<Result>::value) {
        return "i" + std::to_string(static_cast<long long>(call()));
    } else if constexpr (std::is_floating_point<Result>::value) {
        char digits[40];
        std::snprintf(digits, sizeof digits, "f%.17g", static_cast<double>(call()));
        return digits;
    } else if constexpr (std::is_convertible<Result, std::string>::value) {
        return "s" + std::string(call());
    } else {
        for (int kind = a_card; kind <= a_hand; kind++) {
            if (void* slot = slot_for(kind, slots[kind], type_of<Result>())) {
                *static_cast<Result**>(slot) = new Result(call());
                return {'o', static_cast<char>('0' + kind)};
            }
        }
        return "?";
    }
}

template <class Result, class... Types, std::size_t... places>
std::string call_extra(Result (*function)(Types...), std::index_sequence<places...>) {
    int slots[3];
    for (int& slot : slots) slot = operand();
    if (operand() != sizeof...(Types)) return "?";
    // Braces construct from left to right.
    std::tuple<Argument<Plain<Types>>...> arguments{Argument<Plain<Types>>()...};
    if (!(std::get<places>(arguments).given && ...)) return "?";
    return result_of([&]() -> Result { return function(*std::get<places>(arguments).given...); }, slots);
}

template <class Result, class... Types>
long extra(Result (*function)(Types...)) {
    return tell([=] { return call_extra(function, std::index_sequence_for<Types...>()); });
}

}  // namespace pokergrade
