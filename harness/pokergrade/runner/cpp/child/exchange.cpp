// The channel to the grader. See runner/session.py.

namespace pokergrade {

const long REQUEST_BYTES = 1 << 20, REPLY_BYTES = 1 << 24;
static int begin_pipe, done_pipe;
static char* request;
static volatile char* reply;

static void open_exchange() {
    begin_pipe = copy_of(0);
    done_pipe = copy_of(1);
    dup2(open_nothing(), 0);
    dup2(2, 1);
    if (!(request = map_file("../exchange", REQUEST_BYTES + REPLY_BYTES))) {
        std::perror("the exchange file");
        _exit(1);
    }
}

static void await_request() {
    if (!receive_byte(begin_pipe)) _exit(0);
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
