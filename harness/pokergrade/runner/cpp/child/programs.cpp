// Watches a whole program as it runs one case. See runner/program.py.

#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <iostream>

namespace pokergrade {

// A list of numbers with commas between them, read as it is needed.
struct Numbers {
    char* at;
    bool empty() const { return !at || *at == ' '; }
    int take() { return std::strtol(at + (*at == ','), &at, 10); }
};

static bool in_program, drawing, passing;
static Numbers draws, deals;
static const char* typed;
static int fault_op, fault_kind, muted_ops, depth;
static long microseconds, most_bytes;

static void event(const char* format, ...) {
    std::va_list values;
    va_start(values, format);
    std::cout.flush();
    std::fflush(stdout);
    char text[1024] = "\x1e";
    std::vsnprintf(text + 1, sizeof text - 2, format, values);
    va_end(values);
    if (!send_text(2, std::strcat(text, "\x1f"))) _exit(0);
}

// The first index that was outside its array, as `explain` in project.py reads it.
static char bad_index[200];

static void stop_for_bad_index(int = 0) {
    if (!*bad_index) return;
    std::fflush(stdout);
    send_text(2, bad_index);
    std::signal(SIGILL, SIG_DFL);
    __builtin_trap();
}

__attribute__((destructor(101))) static void at_the_end() { stop_for_bad_index(); }

static int next_draw() {
    if (!drawing) return -1;
    int card = draws.empty() ? -2 : draws.take();
    event(card < 0 ? "more" : "draw");
    if (card == -1) _exit(0);
    drawing = card >= 0;
    return card < 0 ? -1 : card;
}

static const int* five_to_deal;
static int dealt_to_hand;

void begin_dealing(const int* five) { five_to_deal = five, dealt_to_hand = 0; }
bool dealing_to_hand() { return five_to_deal; }

void end_dealing() {
    five_to_deal = nullptr;
    if (dealt_to_hand != 5) unclear();
}

int upcoming_deal() {
    if (dealt_to_hand == 5) unclear();
    return five_to_deal[dealt_to_hand];
}

int next_deal() {
    if (!five_to_deal) return deals.empty() ? -1 : deals.take();
    int card = upcoming_deal();
    return dealt_to_hand++, card;
}

// Two hands of each category, from the royal flush down.
static const int SAMPLES[10][2][5] = {
    {{9, 10, 11, 12, 0}, {22, 23, 24, 25, 13}}, {{4, 5, 6, 7, 8}, {15, 16, 17, 18, 19}},
    {{1, 14, 27, 40, 5}, {7, 20, 33, 46, 3}},   {{1, 14, 27, 5, 18}, {7, 20, 33, 3, 16}},
    {{1, 3, 5, 7, 10}, {15, 17, 19, 21, 25}},   {{4, 18, 6, 7, 8}, {2, 16, 17, 18, 19}},
    {{1, 14, 27, 5, 9}, {7, 20, 33, 3, 11}},    {{1, 14, 5, 18, 9}, {7, 20, 3, 16, 11}},
    {{1, 14, 5, 7, 9}, {7, 20, 3, 5, 11}},      {{1, 16, 5, 7, 10}, {2, 17, 19, 21, 25}}};
static bool in_sample;
static std::jmp_buf abandon;

bool sampling() { return in_sample; }

// Runs the classifier, unseen, on a hand of one kind. Its hook keeps what it gives.
void sample(void (*classify)(const int* five), int kind, int which) {
    int outer = depth;
    in_sample = true, depth = 0;
    begin_capture();
    try {
        if (!SET_JUMP(abandon)) classify(SAMPLES[kind][which]);
    } catch (...) {
    }
    end_capture();
    in_sample = false, depth = outer, five_to_deal = nullptr;
}

// The classes are linked with hooks that never act, and without the overlay's glue.
YIELDING void read_card(const void*, const void*, int&, int&) {}
YIELDING void classify_sample(const int*) {}

void proceed() { passing = true; }
int planted(int op) { return in_program && op == fault_op ? fault_kind : 0; }
bool muted(int op) { return muted_ops >> op & 1; }
long printed() { return lseek(1, 0, SEEK_END); }
void failed(int line) { event("test failed %d", line); }

// A marked copy declares this itself. See grading/traces.py.
bool marked(int test, bool held) { return event("mark %d %d", test, held), held; }

void saw_answer(bool answer, long length) {
    static long lengths[2] = {-1, -1};
    if (lengths[answer] < 0) lengths[answer] = length;
    if (lengths[!answer] >= 0 && lengths[0] != lengths[1]) event("test printed");
}

void saw_added(const void* hand, int rank, int suit) {
    if (fault_op < 0) event("added %p %d %d", hand, rank, suit);
}

bool intercepts(int op) {
    bool passes = passing;
    passing = false;
    if (!in_program || in_sample) {
        return !passes && !depth && (five_to_deal ? op == op_deal : in_sample && op == op_category);
    }
    if (!passes && depth && op == op_shuffle && fault_op < 0) event("shuffled");
    return !passes && !depth;
}

// Tests may make millions of calls, so only the first of each kind is told.
static bool told[op_count], telling;

void enter(int op) {
    depth++;
    if (!in_program || in_sample) return;
    telling = fault_op < 0 || !told[op];
    told[op] = true;
    if (telling) event("enter %d", op);
}

void leave() {
    depth--;
    if (telling && in_program && !in_sample) event(std::uncaught_exceptions() ? "threw" : "leave");
}

bool absent(int op, int cause) {
    if (!muted(op)) blocked(cause);
    if (intercepts(op)) enter(op), leave();
    return false;
}

// Hands over one line, so that the transcript shows when each was wanted.
static ssize_t read_line(void*, char* buffer, std::size_t size) {
    std::size_t length = 0;
    for (unsigned byte = 0; byte != '\n' && length < size && *typed > ' '; typed += 2) {
        char digits[] = {typed[0], typed[1], 0};
        buffer[length++] = byte = std::strtoul(digits, nullptr, 16);
    }
    if (!length) {
        event("wants");
        stop_for_bad_index();
        _exit(0);
    }
    pass_time(3 * SECOND);
    event("typed %.*s", static_cast<int>(length - 1), buffer);
    return length;
}

static int read_key();
static void take_over_wide_streams();

struct Keyboard : std::streambuf {
    int underflow() override { return std::ungetc(read_key(), stdin); }
    int uflow() override { return last = read_key(); }
    int pbackfail(int given) override { return std::ungetc(given == EOF ? last : given, stdin); }
    int last = EOF;
};

static void take_over_streams() {
    new std::ios_base::Init;
    std::cin.rdbuf(new Keyboard);
    take_over_wide_streams();
    std::setvbuf(stdout, nullptr, _IONBF, 0);
}

static void read_case(char* line) {
    seed_run(std::strtoull(line, &line, 10));
    microseconds = std::strtol(line, &line, 10);
    most_bytes = std::strtol(line, &line, 10);
    fault_op = std::strtol(line, &line, 10);
    fault_kind = std::strtol(line, &line, 10);
    draws.at = line + 1;
    deals.at = std::strchr(draws.at, ' ') + 1;
    typed = std::strchr(deals.at, ' ') + 1;
    muted_ops = std::atoi(std::strchr(typed, ' ') + 2);
    in_program = drawing = true;
    if (std::strchr(typed, ' ')[1] == '1') launch_within(1 << 27), reseed(1);
}

}  // namespace pokergrade
