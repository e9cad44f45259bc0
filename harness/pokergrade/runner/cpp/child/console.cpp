// Stands in for a terminal and its user, which the sandbox lacks.

#include <cerrno>
#include <cwchar>
#ifndef _WIN32
#include <pwd.h>
#include <sys/ioctl.h>
#endif

namespace pokergrade {

// Wide text goes out as UTF-8. The library's own would lose it, or silence `cout` from then on.
struct WideScreen : std::wstreambuf {
    int_type overflow(int_type given) override {
        if (given == traits_type::eof()) return 0;
        unsigned long code = given & 0x1FFFFF;
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        std::fputc(more ? (0xFF80 >> more & 0xFF) | code >> 6 * more : code, stdout);
        while (more--) std::fputc(0x80 | (code >> 6 * more & 0x3F), stdout);
        return 0;
    }
};

struct WideKeyboard : std::wstreambuf {
    int_type underflow() override { return std::cin.rdbuf()->sgetc(); }
    int_type uflow() override { return std::cin.rdbuf()->sbumpc(); }
};

static void take_over_wide_streams() {
    std::wcout.rdbuf(new WideScreen);
    std::wcin.rdbuf(new WideKeyboard);
}

#ifndef _WIN32
// On Windows, `%s` in a wide format is a wide string. See shims/msvc.h.
bool windows_formats;

int wprintf_(const wchar_t*, ...) REPLACES("wprintf");
int wprintf_(const wchar_t* given, ...) {
    std::wstring format;
    for (bool open = false; *given; format += *given++) {
        if (windows_formats && open && (*given == 's' || *given == 'c')) format += L'l';
        open = *given == '%' ? !open : open && std::wcschr(L"-.0123456789", *given);
    }
    wchar_t text[2048] = {};
    std::va_list values;
    va_start(values, given);
    int length = std::vswprintf(text, 2047, format.c_str(), values);
    va_end(values);
    WideScreen().sputn(text, std::wcslen(text));
    return length;
}

int ioctl_(int, unsigned long, ...) REPLACES("ioctl");
int ioctl_(int, unsigned long request, ...) {
    if (request != TIOCGWINSZ) return errno = ENOTTY, -1;
    std::va_list values;
    va_start(values, request);
    *va_arg(values, winsize*) = {24, 80, 0, 0};
    va_end(values);
    return 0;
}

static char user_name[] = "student", user_home[] = ".";

char* getlogin_() REPLACES("getlogin");
char* getlogin_() { return user_name; }

passwd* getpwuid_(uid_t) REPLACES("getpwuid");
passwd* getpwuid_(uid_t) {
    static passwd user;
    user.pw_name = user.pw_gecos = user_name;
    user.pw_dir = user_home;
    return &user;
}

// Like `system`, it runs nothing.
std::FILE* popen_(const char*, const char*) REPLACES("popen");
std::FILE* popen_(const char*, const char*) { return fdopen(open_nothing(), "r"); }
int pclose_(std::FILE*) REPLACES("pclose");
int pclose_(std::FILE* stream) { return std::fclose(stream); }
#endif

}  // namespace pokergrade
