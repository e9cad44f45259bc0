// The driver's files and shared memory, on Linux and macOS. See windows.cpp for the other kind.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <csetjmp>
#include <cstdio>
#include <cstring>

#define SET_JUMP _setjmp
#define LONG_JUMP _longjmp

namespace pokergrade {

// A student's global named `read`, `write`, `open`, `close` or `dup` takes the place of that
// library function for the whole executable, so the driver calls none of them.
static bool send_text(int to, const char* text) {
    iovec whole = {const_cast<char*>(text), std::strlen(text)};
    return writev(to, &whole, 1) > 0;
}

static bool receive_byte(int from) {
    char byte;
    iovec one = {&byte, 1};
    return readv(from, &one, 1) == 1;
}

static void shut(int file) {
    if (std::FILE* stream = fdopen(file, (fcntl(file, F_GETFL) & O_ACCMODE) == O_WRONLY ? "w" : "r"))
        std::fclose(stream);
}

static int copy_of(int file) { return fcntl(file, F_DUPFD, 3); }
static int open_file(const char* path, int flags) { return openat(AT_FDCWD, path, flags); }
static int open_nothing() { return open_file("/dev/null", O_RDONLY); }
static void prepare_system() {}

// Null if it fails.
static char* map_file(const char* path, long size) {
    int file = open_file(path, O_RDWR);
    void* mapped = mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) return nullptr;
    shut(file);
    return static_cast<char*>(mapped);
}

}  // namespace pokergrade
