// The driver's files and shared memory, under MinGW-w64. See posix.cpp for the other kind.

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>

// The library's own jump would run the student's destructors on its way.
#define SET_JUMP(place) __builtin_setjmp(reinterpret_cast<void**>(place))
#define LONG_JUMP(place, value) __builtin_longjmp(reinterpret_cast<void**>(place), value)

namespace pokergrade {

static bool send_text(int to, const char* text) { return _write(to, text, std::strlen(text)) > 0; }

static bool receive_byte(int from) {
    char byte;
    return _read(from, &byte, 1) == 1;
}

static int copy_of(int file) { return _dup(file); }
static int open_file(const char* path, int flags) { return _open(path, flags | _O_BINARY); }
static int open_nothing() { return open_file("NUL", O_RDONLY); }

// `abort` would exit with 3, as any program may. See `status_of` in sandbox/system.py.
static void prepare_system() {
    for (int file = 0; file < 3; file++) _setmode(file, _O_BINARY);
    std::signal(SIGABRT, [](int) { TerminateProcess(GetCurrentProcess(), 0x40000015); });
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* fault) -> LONG {
        const DWORD code = fault->ExceptionRecord->ExceptionCode, thrown_by_gcc = 0x20474343;
        if (code == thrown_by_gcc) return EXCEPTION_CONTINUE_EXECUTION;  // On to std::terminate.
        return TerminateProcess(GetCurrentProcess(), code);
    });
}

// Null if it fails.
static char* map_file(const char* path, long size) {
    HANDLE file = reinterpret_cast<HANDLE>(_get_osfhandle(open_file(path, O_RDWR)));
    HANDLE mapping = CreateFileMappingA(file, nullptr, PAGE_READWRITE, 0, size, nullptr);
    return static_cast<char*>(MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size));
}

}  // namespace pokergrade
