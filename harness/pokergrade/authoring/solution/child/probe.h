// The C++ probe: runs trials of the functions that follow it. `probe.py` describes their steps.

#include <cstdio>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "driver.h"

namespace pokergrade {
namespace probe {

// An object of any type. None is ever freed, so a faulty destructor does no harm.
struct Value {
    void* object;
    const std::type_info* type;
    std::string (*show)(void*);
};
using Values = std::vector<Value>;

template <class T> std::string show(void* object) {
    T& value = *static_cast<T*>(object);
    if constexpr (std::is_same_v<T, bool>) return value ? "b:1" : "b:0";
    else if constexpr (std::is_same_v<T, char>) return std::string("s:") + value;
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
        return "i:" + std::to_string(static_cast<long long>(value));
    else if constexpr (std::is_constructible_v<std::string, T&>) return "s:" + std::string(value);
    else return "*:";
}

template <class T> Value held(T* object) { return {object, &typeid(T), show<T>}; }

template <class T> struct As {
    static T& of(Value value) {
        if (!value.type || *value.type != typeid(T)) throw 0;
        return *static_cast<T*>(value.object);
    }
};

template <class T> struct As<std::vector<T>> {
    static std::vector<T>& of(Value value) {
        if (value.type && *value.type == typeid(std::vector<T>))
            return *static_cast<std::vector<T>*>(value.object);
        auto* items = new std::vector<T>;
        for (Value each : As<Values*>::of(value)[0]) items->push_back(As<T>::of(each));
        return *items;
    }
};

struct Entry {
    void (*function)();
    Value (*call)(void (*)(), Value*);
    std::size_t count;
};

template <class R, class... A, std::size_t... N>
Value apply(R (*function)(A...), Value* given, std::index_sequence<N...>) {
    if constexpr (std::is_void_v<R>) return function(As<std::decay_t<A>>::of(given[N])...), Value{};
    else return held(new R(function(As<std::decay_t<A>>::of(given[N])...)));
}

static Entry entries[20000];

template <class R, class... A> bool enter(int number, R (*function)(A...)) {
    auto call = [](void (*erased)(), Value* given) {
        return probe::apply(reinterpret_cast<R (*)(A...)>(erased), given, std::index_sequence_for<A...>());
    };
    entries[number] = {reinterpret_cast<void (*)()>(function), call, sizeof...(A)};
    return true;
}

static std::vector<void*> to_deal;

// The deck, which now deals these cards.
template <class T> void rig(std::vector<T>& cards) {
    for (std::size_t at = cards.size(); at--;) to_deal.push_back(&cards[at]);
}

static char buffered[1 << 12];  // What `printf` has written.

static std::string perform(const std::string& steps, const std::vector<int>& row, Values& stack) {
    std::istringstream in(steps);
    static std::ostringstream& printed = *new std::ostringstream;
    std::cout.rdbuf(printed.rdbuf());
    to_deal.clear();
    char step;
    for (int number; in >> step >> number;) {
        if (step == '$') stack.push_back(held(new int(row[number])));
        if (step == '@') stack.push_back(Value(stack.at(number)));
        if (step == 'x') stack.pop_back();
        if (step == '[') {
            auto* items = new Values(stack.end() - number, stack.end());
            stack.resize(stack.size() - number);
            stack.push_back(held(new Values*(items)));
        }
        if (step == 'f') {
            Entry entry = entries[number];
            if (!entry.function) throw 0;
            printed.str("");
            std::fflush(stdout);
            std::memset(buffered, 0, sizeof buffered);
            Value made = entry.call(entry.function, stack.data() + stack.size() - entry.count);
            stack.resize(stack.size() - entry.count);
            stack.push_back(made);
        }
    }
    if (stack.empty()) return "";
    if (stack.back().type) return stack.back().show(stack.back().object);
    std::string text = printed.str() + std::string(buffered, strnlen(buffered, 200));
    return text.empty() ? "b:0" : "s:" + text;
}

// Each line of the file is a trial's first steps, its steps, or its rows.
static std::string outcome(int trial) {
    static std::vector<std::string> lines;
    if (lines.empty()) {
        std::setvbuf(stdout, buffered, _IOFBF, sizeof buffered);
        std::FILE* file = std::fopen("pokergrade-trials", "r");
        for (static char line[1 << 16]; std::fgets(line, sizeof line, file);) lines.push_back(line);
    }
    std::string shown, hex;
    try {
        Values kept;
        perform(lines[3 * trial], {}, kept);
        std::istringstream rows(lines[std::stoi(lines[3 * trial + 2])]);
        std::vector<int> row;
        for (int number; rows >> number && shown != "\x1f!\x1f!\x1f!\x1f!";) {
            row.push_back(number);
            if (number >= 0) continue;
            Values stack = kept;
            try {
                shown += "\x1f" + perform(lines[3 * trial + 1], row, stack).substr(0, 160);
            } catch (...) {
                shown += "\x1f!";
            }
            row.clear();
        }
    } catch (...) {
    }
    for (std::size_t at = 1; at < shown.size(); at++)
        for (int shift : {4, 0}) hex += "0123456789abcdef"[shown[at] >> shift & 15];
    return hex;
}

static long answer(int, int trial, int piece) {
    static std::string last;
    if (!piece) last = outcome(trial);
    std::size_t start = 2000 * piece;
    say(last.data() + (start < last.size() ? start : 0), start < last.size() ? last.size() - start : 0);
    return 0;
}

}  // namespace probe
}  // namespace pokergrade

void* pokergrade_rigged() {
    auto& cards = pokergrade::probe::to_deal;
    void* next = cards.empty() ? nullptr : cards.back();
    if (next) cards.pop_back();
    return next;
}

int main() { return pokergrade::serve(pokergrade::probe::answer); }
