// Takes over time, chance and fresh memory, so that a run depends on its seed alone.

#include <sys/time.h>
#if __has_include(<sys/single_threaded.h>)
#include <sys/select.h>
#include <sys/single_threaded.h>
#define THREADS_ARE_KNOWN
#endif

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

// Defines a library function under another name, so that no header's declaration can clash.
#define QUOTED(text) #text
#define LABEL(prefix, name) QUOTED(prefix) name
#define REPLACES(name) __asm__(LABEL(__USER_LABEL_PREFIX__, name)) YIELDING UNMERGED
#ifdef __APPLE__
#define UNMERGED __attribute__((visibility("hidden")))  // Or a library's own would win as it loads.
#else
#define UNMERGED
#endif
#ifdef _WIN32
#define YIELDING  // By its place in the link. See LINKER_FLAGS in sandbox/system.py.
#else
#define YIELDING __attribute__((weak))
#endif

namespace pokergrade {

const int PATTERN = 0xFE;
const std::uint64_t SECOND = 1000000000;
static std::uint64_t run_seed, entropy, rand_state, clock_readings, now = 1700000000 * SECOND;
static std::uint64_t readings_at_launch, process_id;
static bool real_clock;

// SplitMix64.
static std::uint64_t next(std::uint64_t& state) {
    std::uint64_t word = state += 0x9E3779B97F4A7C15;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
    return word ^ (word >> 31);
}

static thread_local bool on_main_thread;

static void seed_run(std::uint64_t seed) {
    on_main_thread = true;
    run_seed = next(seed);
    entropy = next(seed);
    rand_state = next(seed);
}

// From here on, the code sees what it would if a person launched it, up to `seconds` later.
static void launch_within(std::uint64_t seconds) {
    real_clock = true;
    now = (now / SECOND + 10 + next(entropy) % seconds) * SECOND + next(entropy) % (SECOND / 10);
    readings_at_launch = clock_readings;
    process_id = next(entropy);
}

bool as_launched() { return real_clock; }

// Among threads a sleep lasts a thousandth of its length, up to a bound, so that they keep their
// order and a spinner does not flood the output. A thread that sleeps for long is a time limit,
// which must not race the program.
void pass_time(unsigned long long nanoseconds) {
    if (real_clock) now += nanoseconds;
#ifdef THREADS_ARE_KNOWN
    timespec span = {0, long((nanoseconds < 3 * SECOND ? nanoseconds : 3 * SECOND) / 1000)};
    if (!on_main_thread && nanoseconds >= 10 * SECOND) span = {2, 0};
    if (!__libc_single_threaded) pselect(0, nullptr, nullptr, nullptr, &span, nullptr);
#endif
}

// A real clock moves by microseconds, and in a busy wait by milliseconds. Otherwise each reading
// jumps far ahead, so that where a program seeds makes no difference to the other checks.
static std::uint64_t read_clock() {
    bool waiting = ++clock_readings - readings_at_launch > 500;
    if (real_clock) return now += (waiting ? SECOND / 1000 : 1000) + next(entropy) % 2000;
    return now += SECOND + next(entropy) % (SECOND << 14);
}

// The card that a program is to draw next, or -1. See programs.cpp.
static int next_draw();

static int draw_below(int bound, std::uint64_t& state) {
    int card = next_draw();
    return bound < 1 ? 0 : (card < 0 ? next(state) : card) % bound;
}

// A number that gives the card whether it is taken modulo 52 or scaled down.
static int draw(std::uint64_t& state) {
    int card = next_draw();
    if (card < 0) return next(state) % (RAND_MAX + 1ULL);
    if (card >= 52) return card;  // No card, but a number to take a remainder of.
    return static_cast<int>((card + 0.5) / 52 * RAND_MAX) / 52 * 52 + card;
}

static int draw() { return draw(rand_state); }
int draw_below(int bound) { return draw_below(bound, real_clock ? entropy : rand_state); }

int draw_from(unsigned long long& engine) {
    std::uint64_t state = engine;
    int number = draw(real_clock ? state : rand_state);
    return engine = state, number;
}

static void reseed(std::uint64_t seed) {
    if (!real_clock) seed ^= run_seed;
    rand_state = next(seed);
}

int rand_() REPLACES("rand");
int rand_() { return draw(); }
long random_() REPLACES("random");
long random_() { return draw(); }
long lrand48_() REPLACES("lrand48");
long lrand48_() { return draw(); }
double drand48_() REPLACES("drand48");
double drand48_() { return draw() / (RAND_MAX + 1.0); }
unsigned arc4random_() REPLACES("arc4random");
unsigned arc4random_() { return draw(real_clock ? entropy : rand_state); }
unsigned arc4random_uniform_(unsigned) REPLACES("arc4random_uniform");
unsigned arc4random_uniform_(unsigned bound) { return draw_below(bound); }
void srand_(unsigned) REPLACES("srand");
void srand_(unsigned seed) { reseed(seed); }
void srandom_(unsigned) REPLACES("srandom");
void srandom_(unsigned seed) { reseed(seed); }
void srand48_(long) REPLACES("srand48");
void srand48_(long seed) { reseed(seed); }

// std::random_device, in libstdc++ and in libc++.
unsigned gnu_device(void*) REPLACES("_ZNSt13random_device9_M_getvalEv");
unsigned gnu_device(void*) { return next(entropy); }
unsigned llvm_device(void*) REPLACES("_ZNSt3__113random_deviceclEv");
unsigned llvm_device(void*) { return next(entropy); }
unsigned draw_entropy() { return next(entropy); }  // For the stand-in in portable.h.

long getrandom_(unsigned char*, std::size_t, unsigned) REPLACES("getrandom");
long getrandom_(unsigned char* bytes, std::size_t size, unsigned) {
    for (std::size_t at = 0; at < size; at++) bytes[at] = next(entropy);
    return size;
}

int getentropy_(unsigned char*, std::size_t) REPLACES("getentropy");
int getentropy_(unsigned char* bytes, std::size_t size) { return getrandom_(bytes, size, 0) < 0; }

std::time_t time_(std::time_t*) REPLACES("time");
std::time_t time_(std::time_t* also) {
    std::time_t seconds = read_clock() / SECOND;
    return also ? *also = seconds : seconds;
}

std::clock_t clock_() REPLACES("clock");
std::clock_t clock_() { return read_clock() / 1000; }

int gettimeofday_(timeval*, void*) REPLACES("gettimeofday");
int gettimeofday_(timeval* reading, void*) {
    reading->tv_sec = read_clock() / SECOND;
    reading->tv_usec = now % SECOND / 1000;
    return 0;
}

#ifndef POKERGRADE_INSPECTING
int getpid_() REPLACES("getpid");
int getpid_() { return 2 + (real_clock ? process_id : next(entropy)) % (1 << 22); }
#endif

int clock_gettime_(int, timespec*) REPLACES("clock_gettime");
int clock_gettime_(int, timespec* reading) {
    reading->tv_sec = read_clock() / SECOND;
    reading->tv_nsec = now % SECOND;
    return 0;
}

unsigned sleep_(unsigned) REPLACES("sleep");
unsigned sleep_(unsigned seconds) { return pass_time(seconds * SECOND), 0; }
int usleep_(unsigned) REPLACES("usleep");
int usleep_(unsigned microseconds) { return pass_time(microseconds * 1000ULL), 0; }
int nanosleep_(const timespec*, void*) REPLACES("nanosleep");
int nanosleep_(const timespec* span, void*) { return pass_time(span->tv_sec * SECOND + span->tv_nsec), 0; }
int system_(const char*) REPLACES("system");
int system_(const char*) { return 0; }

#ifdef POKERGRADE_PORTABLE
// Off Linux, a library's own calls do not come to the functions above.
std::int64_t gnu_system_clock() REPLACES("_ZNSt6chrono3_V212system_clock3nowEv");
std::int64_t gnu_system_clock() { return read_clock(); }
std::int64_t gnu_steady_clock() REPLACES("_ZNSt6chrono3_V212steady_clock3nowEv");
std::int64_t gnu_steady_clock() { return read_clock(); }
std::int64_t llvm_system_clock() REPLACES("_ZNSt3__16chrono12system_clock3nowEv");
std::int64_t llvm_system_clock() { return read_clock() / 1000; }
std::int64_t llvm_steady_clock() REPLACES("_ZNSt3__16chrono12steady_clock3nowEv");
std::int64_t llvm_steady_clock() { return read_clock(); }
void llvm_sleep(const long long*)
    REPLACES("_ZNSt3__111this_thread9sleep_forERKNS_6chrono8durationIxNS_5ratioILl1ELl1000000000EEEEE");
void llvm_sleep(const long long* nanoseconds) { pass_time(*nanoseconds); }
#endif

#ifdef _WIN32
// The headers turn `time` into this, and call it through the table of imports.
std::time_t time64_(std::time_t*) REPLACES("_time64");
std::time_t time64_(std::time_t* also) { return time_(also); }
decltype(&time_) imported_time REPLACES("__imp__time64") = time_;
int nanosleep64_(const timespec*, void*) REPLACES("nanosleep64");
int nanosleep64_(const timespec* span, void*) { return nanosleep_(span, nullptr); }
#endif

// Turning this off would undo the driver's hold on standard input.
bool sync_with_stdio_(bool) REPLACES("_ZNSt8ios_base15sync_with_stdioEb");
bool sync_with_stdio_(bool) { return true; }

// Overwrites what earlier calls left on the stack, where a read past a local array would land.
__attribute__((noinline)) static void scrub_stack() {
    char area[4096];
    std::memset(area, PATTERN, sizeof area);
    __asm__ volatile("" : : "r"(area) : "memory");
}

}  // namespace pokergrade

#ifndef POKERGRADE_INSPECTING
// A new object, and a margin around it, hold a pattern in place of whatever was there.
static const std::size_t MARGIN = 64;

YIELDING void* operator new(std::size_t size) {
    void* block = size < SIZE_MAX / 2 ? std::malloc(size + 2 * MARGIN) : nullptr;
    if (!block) throw std::bad_alloc();
    return static_cast<char*>(std::memset(block, pokergrade::PATTERN, size + 2 * MARGIN)) + MARGIN;
}

YIELDING void operator delete(void* object) noexcept {
    if (object) std::free(static_cast<char*>(object) - MARGIN);
}
#endif
