// The C++ driver: linked with the student's code, and in charge before any of it runs.

#include "driver.h"

#include <cxxabi.h>

#include <exception>
#include <string>
#include <typeinfo>

#ifdef _WIN32
#include "windows.cpp"
#else
#include "posix.cpp"
#endif
#include "determinism.cpp"
#include "exchange.cpp"
#include "programs.cpp"
#include "capture.cpp"
#include "console.cpp"
#ifdef POKERGRADE_PORTABLE
#include "spawned.cpp"
#else
#include "forked.cpp"
#endif

namespace pokergrade {

static const char* const NAMES[op_count] = {
    "card", "default_card", "rank", "suit", "text", "equal",
    "deck", "shuffle", "deal", "size", "is_empty", "hand", "add",
    "royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight",
    "three_of_a_kind", "two_pair", "one_pair", "category", "classify"};

enum Outcome { ANSWERED, RAISED, BLOCKED, UNCLEAR, OUT_OF_MEMORY };

static Perform perform;
static char* operands;
static bool among_hands;
static long value;
static char said[2000], kind[100];
static unsigned long said_length;

void say(const char* text, unsigned long length) {
    said_length = length < sizeof said ? length : sizeof said;
    std::memcpy(said, text, said_length);
}

long long operand() { return *operands == ' ' ? std::strtoll(operands, &operands, 10) : 0; }

void unclear() { blocked(-1); }

void blocked(int cause) {
    if (in_program && !in_sample) {
        event("blocked %d", cause);
        _exit(0);
    }
    value = cause;
    LONG_JUMP(abandon, 1);
}

// Among many hands, only this one is lost. A program runs on, so that it loses no more than its
// ending. It is not charged for a method that has a criterion of its own, and nor are tests.
void out_of_bounds(long long index, long long size, int line, const char* file) {
    if (among_hands) LONG_JUMP(abandon, 1);
    if (*bad_index || (in_program && (depth || fault_op >= 0))) return;
    std::snprintf(bad_index, sizeof bad_index, "\x1d%lld %lld %d %s\x1d", index, size, line, file);
    if (!in_program) stop_for_bad_index();
    for (int fault : {SIGSEGV, SIGABRT, SIGFPE, SIGILL}) std::signal(fault, stop_for_bad_index);
}

static Outcome raised(const char* text) {
    say(text, std::strlen(text));
    char* name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), 0, 0, 0);
    std::snprintf(kind, sizeof kind, "%s", name ? name : "an exception");
    std::free(name);
    return RAISED;
}

static Outcome guarded(int op, int first, int second) {
    value = 0;
    if (SET_JUMP(abandon)) return value < 0 ? UNCLEAR : BLOCKED;
    scrub_stack();
#ifdef POKERGRADE_INSPECTING
    // Left uncaught, an exception aborts where it was thrown, and the sanitizer prints the stack.
    value = perform(op, first, second);
#else
    try {
        value = perform(op, first, second);
    } catch (const std::bad_alloc&) {
        return OUT_OF_MEMORY;
    } catch (const std::exception& error) {
        return raised(error.what());
    } catch (const char* text) {
        return raised(text);
    } catch (const std::string& text) {
        return raised(text.c_str());
    } catch (...) {
        return raised("");
    }
#endif
    return ANSWERED;
}

static Outcome attempt(int op, int first, int second = 0) {
    Outcome outcome = guarded(op, first, second);
    if (outcome != ANSWERED) end_capture(), five_to_deal = nullptr, depth = 0, passing = false;
    return outcome;
}

static void put_outcome(int op, Outcome outcome) {
    if (outcome == OUT_OF_MEMORY) {
        put("{\"overran\": []}");
    } else if (outcome == BLOCKED) {
        put("{\"blocked\": "), put_number(value), put("}");
    } else if (outcome == UNCLEAR) {
        put("{\"unclear\": \"\"}");
    } else if (outcome == RAISED) {
        put("{\"frames\": [], \"raised\": "), put_string(kind, std::strlen(kind));
        put(", \"text\": "), put_string(said, said_length), put("}");
    } else if (op == op_text || op >= op_category) {
        put_string(said, said_length);
    } else if (op == op_rank || op == op_suit || op == op_size) {
        put_number(value);
    } else if (op == op_equal || op == op_deal || op == op_is_empty || op >= op_royal_flush) {
        put(value ? "true" : "false");
    } else {
        put("null");
    }
    put("\n");
}

static void make_calls() {
    for (char* line = next_line(request); line; line = next_line(line)) {
        std::size_t length = std::strcspn(line, " ");
        int op = 0;
        while (op < op_count && (std::strncmp(NAMES[op], line, length) || NAMES[op][length])) op++;
        operands = line + length;
        // An extra is named by its number, and reads its operands itself.
        bool extra = op == op_count;
        if (extra) op += std::atoi(line);
        int first = extra ? 0 : operand(), second = extra ? 0 : operand();
        Outcome outcome = attempt(op, first, second);
        put_outcome(op, outcome);
        if (outcome == OUT_OF_MEMORY || (outcome != ANSWERED && !requested("each"))) return;
    }
}

static Outcome build_hand(const char* hand) {
    Outcome built = attempt(op_hand, 0);
    for (int place = 0; place < 5 && built == ANSWERED; place++) {
        built = attempt(op_card, hand[place] - '0');
        if (built == ANSWERED) built = attempt(op_add, 0, hand[place] - '0');
    }
    return built;
}

static void name_categories() {
    for (const char* hand = next_line(request); *hand; hand += 5) {
        Outcome outcome = build_hand(hand);
        if (outcome == ANSWERED) outcome = attempt(op_category, 0);
        if (outcome == OUT_OF_MEMORY) return;
        outcome == ANSWERED ? put_outcome(op_category, outcome) : put("null\n");
    }
}

static void ask_about_hands() {
    int asked = std::atoi(request + std::strlen("hands "));
    for (const char* hand = next_line(request); *hand; hand += 6) {
        Outcome built = build_hand(hand);
        if (built == OUT_OF_MEMORY) return;
        put(built == ANSWERED ? "." : "?");
        for (int question = 0; question < hand[5] - '0'; question++) {
            if (!(asked >> question & 1)) continue;
            Outcome outcome = built == ANSWERED ? attempt(op_royal_flush + question, 0) : built;
            if (outcome == OUT_OF_MEMORY) return;
            put(built != ANSWERED ? "?" : outcome != ANSWERED ? "!" : value ? "y" : "n");
        }
    }
}

enum Telling { BY_RANK_AND_SUIT, BY_TEXT, BY_EQUAL };
const int DEALT = 104;

// Deals a card into a slot. Its `face` is the first of the `known` cards after DEALT that it equals.
static Outcome deal_equal(int slot, int known, std::uint64_t& face) {
    Outcome outcome = attempt(op_deal, 0, slot);
    for (face = 0; outcome == ANSWERED && face < unsigned(known); face++) {
        outcome = attempt(op_equal, slot, DEALT + 1 + face);
        if (value) break;
    }
    return outcome;
}

// Deals a card, and sets `face` to a number that tells it from the others.
static Outcome deal_face(bool by_text, std::uint64_t& face) {
    const int slot = DEALT;
    Outcome outcome = attempt(op_deal, 0, slot);
    if (outcome == ANSWERED) outcome = attempt(by_text ? op_text : op_rank, slot);
    if (outcome != ANSWERED) return outcome;
    face = by_text ? 0 : value;
    for (unsigned long at = 0; by_text && at < said_length; at++) face = next(face += said[at]);
    if (!by_text && (outcome = attempt(op_suit, slot)) == ANSWERED) face = face * 8 + value;
    return outcome;
}

// A line for each deck, with each card's place in a deck that is not shuffled. See batches.py.
static void shuffle_decks() {
    int count = 0, size = 0, by = 0;
    std::sscanf(request, "shuffles %d %d %d", &count, &size, &by);
    std::uint64_t faces[104], face, readings = clock_readings;
    for (int deck = 0; deck <= count; deck++) {
        char line[106] = {};
        launch_within(1 << 14);
        Outcome outcome = attempt(op_deck, 0);
        if (deck && outcome == ANSWERED) outcome = attempt(op_shuffle, 0);
        for (int dealt = 0; dealt < size && outcome == ANSWERED; dealt++) {
            std::uint64_t& seen = deck ? face : faces[dealt];
            outcome = by != BY_EQUAL ? deal_face(by == BY_TEXT, seen)
                      : deck         ? deal_equal(DEALT, size, seen)
                                     : deal_equal(DEALT + 1 + dealt, dealt, seen);
            int place = 0;
            while (deck && place < size && faces[place] != face) place++;
            line[dealt] = '0' + place;
        }
        if (outcome != ANSWERED) return put_outcome(op_shuffle, outcome);
        if (deck) put(line), put("\n");
    }
    put_number(clock_readings - readings), put("\n");
}

int serve(Perform operations) {
    perform = operations;
#ifdef POKERGRADE_INSPECTING
    std::atexit(std::abort);
#endif
    for (;;) {
        finish_request();
        await_request();
        if (requested("forget")) start_over();
        real_clock = false;
        among_hands = requested("hands ") || requested("categories");
        requested("hands ")       ? ask_about_hands()
        : requested("categories") ? name_categories()
        : requested("shuffles ")  ? shuffle_decks()
                                  : make_calls();
    }
}

// Which of the edits in this build is being tried. See causes/switching.py.
int variant() {
    static const char* number = std::getenv("POKERGRADE_VARIANT");
    return number ? std::atoi(number) : 0;
}

static long refuse(int, int, int) { blocked(std::atoi(std::getenv("POKERGRADE_REFUSAL"))); }

// Runs before the constructors of the student's globals.
__attribute__((constructor(101))) static void start() {
    prepare_system();
    if (run_own_case()) return;
    open_exchange();
    seed_run(std::strtoull(std::getenv("POKERGRADE_SEED"), nullptr, 10));
    for (;; finish_request()) {
        await_request();
        if (requested("forget")) start_over();
        if (requested("hello")) put("true\n");
        if (requested("load") && std::getenv("POKERGRADE_REFUSAL")) serve(refuse);
        if (requested("load") || (requested("cases") && run_cases())) return;
    }
}

}  // namespace pokergrade
