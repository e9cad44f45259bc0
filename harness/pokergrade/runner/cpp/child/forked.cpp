// Runs a whole program once for each case, in a forked process, on Linux.

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#ifdef __GLIBC__
extern "C" pid_t __fork();  // Not a name that a student's global can take.
#define fork __fork
#endif

namespace pokergrade {

static int read_key() { return std::getc(stdin); }
static bool run_own_case() { return false; }

static void take_over_input() {
    stdin = fopencookie(nullptr, "r", {read_line, nullptr, nullptr, nullptr});
    take_over_streams();
}

// The server may start processes. The student's program may not.
static void forbid_processes() {
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    static char instructions[4096];
    int file = openat(AT_FDCWD, "../tools/filter", O_RDONLY);
    long size = pread(file, instructions, sizeof instructions, 0);
    struct { unsigned short length; char* at; } filter = {(unsigned short)(size / 8), instructions};
    if (size < 0 || (size && prctl(PR_SET_SECCOMP, 2, &filter, 0, 0))) _exit(1);
    shut(file);
}

static void become_program(char* line, int transcript) {
    read_case(line);
    shut(begin_pipe);
    shut(done_pipe);
    dup2(transcript, 1);
    dup2(transcript, 2);
    rlimit size = {rlim_t(most_bytes), rlim_t(most_bytes)};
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
