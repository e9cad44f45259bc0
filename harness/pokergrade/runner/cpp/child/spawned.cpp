// Runs the one case that this process was started for, without fork. See runner/session.py.

namespace pokergrade {

// Standard input is a file of all the lines. After each read, this tells which were reached.
static int after_reading(int result) {
    static long told;
    if (!in_program) return result;
    char line[1024];
    for (long at = std::ftell(stdin); told < at;) told += read_line(nullptr, line, sizeof line);
    if (std::feof(stdin)) read_line(nullptr, line, sizeof line);
    return result;
}

static int read_key() { return after_reading(std::getc(stdin)); }

static bool run_cases() { return false; }
static void start_over() { _exit(1); }

// Returns true if there is a case, and this process is to go on into the student's program.
static bool run_own_case() {
    const char *given = std::getenv("POKERGRADE_CASE"), *lane = std::getenv("POKERGRADE_LANE");
    if (!given) return false;
    read_case(std::strcpy(static_cast<char*>(std::malloc(std::strlen(given) + 1)), given));
    int started = copy_of(1);
    int transcript = open_file((std::string(lane) + ".out").c_str(), O_RDWR | O_APPEND);
    if (transcript < 0 || !std::freopen((std::string(lane) + ".in").c_str(), "rb", stdin)) _exit(1);
    dup2(transcript, 1);
    dup2(transcript, 2);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    take_over_streams();
    send_text(started, "\n");
    scrub_stack();
    return true;
}

}  // namespace pokergrade

// See portable.h.
int pokergrade_getchar() { return pokergrade::read_key(); }
int pokergrade_getc(void* file) { return pokergrade::after_reading(std::getc((std::FILE*)file)); }
int pokergrade_fgetc(void* file) { return pokergrade_getc(file); }

char* pokergrade_fgets(char* into, int size, void* file) {
    return pokergrade::after_reading(!!std::fgets(into, size, (std::FILE*)file)) ? into : nullptr;
}

int pokergrade_scanf(const char* format, ...) {
    std::va_list places;
    va_start(places, format);
    int count = std::vfscanf(stdin, format, places);
    va_end(places);
    return pokergrade::after_reading(count);
}

int pokergrade_fscanf(void* file, const char* format, ...) {
    std::va_list places;
    va_start(places, format);
    int count = std::vfscanf((std::FILE*)file, format, places);
    va_end(places);
    return pokergrade::after_reading(count);
}
