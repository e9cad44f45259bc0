// Runs a whole program once for each case, in a forked process. See runner/program.py.

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <cstdarg>
#include <iostream>

#ifdef __GLIBC__
extern "C" pid_t __fork();  // Not a name that a student's global can take.
#define fork __fork
#endif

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
static int fault_op, fault_kind, depth;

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

static int next_draw() {
    if (!drawing) return -1;
    int card = draws.empty() ? -2 : draws.take();
    event(card < 0 ? "more" : "draw");
    if (card == -1) _exit(0);
    drawing = card >= 0;
    return card < 0 ? -1 : card;
}

int next_deal() { return deals.empty() ? -1 : deals.take(); }
void proceed() { passing = true; }
int planted(int op) { return op == fault_op ? fault_kind : 0; }
long printed() { return lseek(1, 0, SEEK_END); }
void failed(int line) { event("test failed %d", line); }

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
    if (!passes && depth && op == op_shuffle && fault_op < 0) event("shuffled");
    return !passes && !depth;
}

// Tests may make millions of calls, so only the first of each kind is told.
static bool told[op_count], telling;

void enter(int op) {
    depth++;
    telling = fault_op < 0 || !told[op];
    told[op] = true;
    if (telling) event("enter %d", op);
}

void leave() {
    depth--;
    if (telling) event(std::uncaught_exceptions() ? "threw" : "leave");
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
        _exit(0);
    }
    event("typed %.*s", static_cast<int>(length - 1), buffer);
    return length;
}

struct Keyboard : std::streambuf {
    int underflow() override { return std::ungetc(std::getc(stdin), stdin); }
    int uflow() override { return last = std::getc(stdin); }
    int pbackfail(int given) override { return std::ungetc(given == EOF ? last : given, stdin); }
    int last = EOF;
};

static void take_over_input() {
#ifdef __APPLE__
    stdin = fropen(nullptr, [](void*, char* to, int size) -> int { return read_line(0, to, size); });
#else
    stdin = fopencookie(nullptr, "r", {read_line, nullptr, nullptr, nullptr});
#endif
    new std::ios_base::Init;
    std::cin.rdbuf(new Keyboard);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
}

// The server may start processes. The student's program may not.
static void forbid_processes() {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    static char instructions[4096];
    int file = openat(AT_FDCWD, "../tools/filter", O_RDONLY);
    long size = pread(file, instructions, sizeof instructions, 0);
    struct { unsigned short length; char* at; } filter = {(unsigned short)(size / 8), instructions};
    if (size < 0 || (size && prctl(PR_SET_SECCOMP, 2, &filter, 0, 0))) _exit(1);
    shut(file);
#endif
}

static void become_program(char* line, int transcript) {
    seed_world(std::strtoull(line, &line, 10));
    long microseconds = std::strtol(line, &line, 10);
    rlim_t most_bytes = std::strtol(line, &line, 10);
    fault_op = std::strtol(line, &line, 10);
    fault_kind = std::strtol(line, &line, 10);
    draws.at = line + 1;
    deals.at = std::strchr(draws.at, ' ') + 1;
    typed = std::strchr(deals.at, ' ') + 1;
    in_program = drawing = true;
    shut(begin_pipe);
    shut(done_pipe);
    dup2(transcript, 1);
    dup2(transcript, 2);
    rlimit size = {most_bytes, most_bytes};
    setrlimit(RLIMIT_FSIZE, &size);
    itimerval timer = {};
    timer.it_value.tv_sec = microseconds / 1000000;
    timer.it_value.tv_usec = microseconds % 1000000;
    setitimer(ITIMER_PROF, &timer, nullptr);
    forbid_processes();
    scrub_stack();
}

// Returns true in a forked process, which is to go on into the student's program.
static bool run_cases() {
    static int transcript = (take_over_input(), openat(AT_FDCWD, "../transcript", O_RDWR | O_APPEND));
    for (char* line = next_line(request); line; line = next_line(line)) {
        int status = 0;
        pid_t child = ftruncate(transcript, 0) ? -1 : fork();
        if (child == 0) return become_program(line, transcript), true;
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
        put_number(WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
        put(" ");
        static unsigned char part[1 << 14];
        for (long at = 0, size; (size = pread(transcript, part, sizeof part, at)) > 0; at += size) {
            for (long each = 0; each < size; each++) put_hex(part[each]);
        }
        put("\n");
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) break;
    }
    return false;
}

}  // namespace pokergrade
