// Takes what the student's code prints during one call, where that is the call's answer.

namespace pokergrade {

static char captured[2000];
static unsigned long captured_length;
static std::streambuf* screen;

template <class Size, class Count>
static Size keep(void*, const char* text, Count length) {
    for (Count at = 0; at < length && captured_length + 1 < sizeof captured; at++) {
        captured[captured_length++] = text[at];
    }
    return length;
}

struct Keeper : std::streambuf {
    int overflow(int given) override {
        char letter = given;
        return given == EOF ? 0 : keep<int>(nullptr, &letter, 1);
    }
};

// Windows has no way to put another stream in the place of `stdout`.
static void swap_stdout() {
#if defined(__GLIBC__) || defined(__APPLE__)
    static std::FILE* other;
    if (!other) {
#ifdef __GLIBC__
        other = fopencookie(nullptr, "w", {nullptr, keep<ssize_t, std::size_t>, nullptr, nullptr});
#else
        other = fwopen(nullptr, (keep<int, int>));
#endif
        std::setvbuf(other, nullptr, _IONBF, 0);
    }
    std::swap(stdout, other);
#endif
}

void begin_capture() {
    static Keeper* keeper = new Keeper;
    captured_length = 0;
    if (screen) return;
    screen = std::cout.rdbuf(keeper);
    swap_stdout();
}

const char* end_capture() {
    if (screen) std::cout.rdbuf(screen), swap_stdout();
    screen = nullptr;
    captured[captured_length] = 0;
    return captured;
}

void say_captured() {
    const char* text = end_capture();
    text += std::strspn(text, " \t\r\n");
    unsigned long length = std::strlen(text);
    while (length && std::strchr(" \t\r\n", text[length - 1])) length--;
    say(text, length);
}

void print(const char* text) { std::cout << text; }

}  // namespace pokergrade
