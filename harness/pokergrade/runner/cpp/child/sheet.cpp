// The channel to the grader. See runner/session.py.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace pokergrade {

const long REQUEST_BYTES = 1 << 20, REPLY_BYTES = 1 << 24;
static int begin_pipe, done_pipe;
static char* request;
static volatile char* reply;

// A student's global named `read`, `write`, `open`, `close` or `dup` takes the place of that
// library function for the whole executable, so the driver calls none of them.
static bool send_text(int to, const char* text) {
    iovec whole = {const_cast<char*>(text), std::strlen(text)};
    return writev(to, &whole, 1) > 0;
}

static void shut(int file) {
    if (std::FILE* stream = fdopen(file, (fcntl(file, F_GETFL) & O_ACCMODE) == O_WRONLY ? "w" : "r"))
        std::fclose(stream);
}

static void open_sheet() {
    begin_pipe = fcntl(0, F_DUPFD, 3);
    done_pipe = fcntl(1, F_DUPFD, 3);
    dup2(openat(AT_FDCWD, "/dev/null", O_RDONLY), 0);
    dup2(2, 1);
    int file = openat(AT_FDCWD, "../sheet", O_RDWR);
    void* mapped = mmap(0, REQUEST_BYTES + REPLY_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) {
        std::perror("the sheet");
        _exit(1);
    }
    shut(file);
    request = static_cast<char*>(mapped);
}

static void await_request() {
    char byte;
    iovec one = {&byte, 1};
    if (readv(begin_pipe, &one, 1) != 1) _exit(0);
    reply = request + REQUEST_BYTES;
}

static void finish_request() {
    std::fflush(stdout);
    if (!send_text(done_pipe, "\n")) _exit(0);
}

static bool requested(const char* kind) { return !std::strncmp(request, kind, std::strlen(kind)); }

// The line after the one that `at` points into, or null.
static char* next_line(char* at) {
    char* end = std::strchr(at, '\n');
    return end ? end + 1 : nullptr;
}

static void put(const char* text) {
    while (*text) *reply++ = *text++;
}

static void put_number(long number) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "%ld", number);
    put(digits);
}

static void put_hex(unsigned char byte) {
    *reply++ = "0123456789abcdef"[byte / 16];
    *reply++ = "0123456789abcdef"[byte % 16];
}

static void put_string(const char* text, unsigned long length) {
    put("\"");
    for (unsigned long at = 0; at < length && at < 2000; at++) {
        unsigned char byte = text[at];
        if (byte < ' ' || byte == '"' || byte == '\\') {
            put("\\u00");
            put_hex(byte);
        } else {
            *reply++ = byte;
        }
    }
    put("\"");
}

}  // namespace pokergrade
