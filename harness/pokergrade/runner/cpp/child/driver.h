// What the driver offers the code that is compiled against the student's classes.
#pragma once

namespace pokergrade {

// In the order of OPERANDS in runner/calls.py.
enum Op {
    op_card, op_default_card, op_rank, op_suit, op_text, op_equal,
    op_deck, op_shuffle, op_deal, op_size, op_is_empty, op_hand, op_add,
    op_royal_flush, op_straight_flush, op_four_of_a_kind, op_full_house, op_flush, op_straight,
    op_three_of_a_kind, op_two_pair, op_one_pair, op_category, op_classify, op_count
};

// An address that stands for a type.
template <class Type>
const void* type_of() {
    static char place;
    return &place;
}

// The binding's extras are numbered from op_count.
typedef long (*Perform)(int op, int first, int second);

// Answers requests until the process is ended.
int serve(Perform perform);

// Makes this text the reply to the call under way.
void say(const char* text, unsigned long length);

// The next operand of the call under way.
long long operand();

// What is printed between the first and either of the others does not reach the screen.
void begin_capture();
const char* end_capture();
void say_captured();
void print(const char* text);

// Between these, the deal gives a hand these five cards. If it takes more or fewer, it is unclear.
void begin_dealing(const int* five);
void end_dealing();
bool dealing_to_hand();

// Abandons the call under way, as the hand does not hold the five cards that were chosen.
[[noreturn]] void unclear();

// Abandons the call under way, which needs something that was not built.
[[noreturn]] void blocked(int cause);

// The body of an operation that was never written: it says no if it is muted, or else is blocked.
bool absent(int op, int cause);

// The hooks of the overlay. See overlay.h.
bool intercepts(int op);
void enter(int op);
void leave();
void proceed();
int planted(int op);
bool muted(int op);
int next_deal();
int upcoming_deal();
bool sampling();
void sample(void (*classify)(const int* five), int kind, int which);
void saw_added(const void* hand, int rank, int suit);
void failed(int line);
long printed();
void saw_answer(bool answer, long printed);
int draw_below(int bound);
int draw_from(unsigned long long& engine);

// Whether the clock ticks as a real one does, and a generator follows its own seed alone.
bool as_launched();
void pass_time(unsigned long long nanoseconds);

}  // namespace pokergrade
