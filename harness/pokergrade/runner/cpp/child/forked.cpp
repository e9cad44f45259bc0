// Runs a whole program once for each case, in a forked process, on Linux.

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#ifdef __GLIBC__
extern "C" pid_t __fork();  // Not a name that a student's global can take.
#define fork __fork
#endif

namespace pokergrade {

static int read_key() { return std::getc(stdin); }
static bool run_own_case() { return false; }

// Becomes a new run of this executable under another variant, which is far quicker than a new
// sandbox. See causes/switching.py.
static void start_over() {
    setenv("POKERGRADE_VARIANT", next_line(request), 1);
    finish_request();
    dup2(begin_pipe, 0), dup2(done_pipe, 1);
    for (int file = 3; file < 128; file++) fcntl(file, F_SETFD, FD_CLOEXEC);
    execl(program_invocation_name, program_invocation_name, nullptr);
    _exit(1);
}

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
    itimerval timer = {};
    timer.it_value.tv_sec = microseconds / 1000000;
    timer.it_value.tv_usec = microseconds % 1000000;
    setitimer(ITIMER_PROF, &timer, nullptr);
    forbid_processes();
    scrub_stack();
}

// Whether a path that was handed in is no longer dated as the list of them is.
static bool folder_changed() {
    static struct stat listing;
    static const char* paths;
    if (!paths) {
        int file = open_file("../tools/listing", O_RDONLY);
        if (fstat(file, &listing)) _exit(1);
        paths = static_cast<char*>(mmap(0, listing.st_size, PROT_READ, MAP_PRIVATE, file, 0));
        shut(file);
    }
    for (const char* path = paths; path < paths + listing.st_size; path += std::strlen(path) + 1) {
        static struct stat found;
        if (fstatat(AT_FDCWD, path, &found, AT_SYMLINK_NOFOLLOW)) return true;
        if (found.st_mtime != listing.st_mtime) return true;
    }
    return false;
}

// Where the transcript starts: so near the limit on a file's size that only this room is left.
static long start_for(long room) {
    rlimit largest;
    getrlimit(RLIMIT_FSIZE, &largest);
    return long(largest.rlim_cur) > room ? long(largest.rlim_cur) - room : 0;
}

// Returns true in a forked process, which is to go on into the student's program. It stops after a
// case that passes a limit, or leaves the folder for the grader to restore.
static bool run_cases() {
    static int transcript = (take_over_input(), openat(AT_FDCWD, "../transcript", O_RDWR | O_APPEND));
    for (char* line = next_line(request); line; line = next_line(line)) {
        int status = 0;
        long room = std::atol(std::strchr(std::strchr(line, ' ') + 1, ' ')), start = start_for(room);
        if (folder_changed() && line != next_line(request)) break;
        pid_t child = ftruncate(transcript, 0) || ftruncate(transcript, start) ? -1 : fork();
        if (child == 0) return become_program(line, transcript), true;
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
        put_number(WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
        put(" ");
        static unsigned char part[1 << 14];
        // Opening /dev/stdout for writing empties the file.
        if (lseek(transcript, 0, SEEK_END) < start) start = 0;
        for (long size; room && (size = pread(transcript, part, sizeof part, start)) > 0; start += size) {
            for (long each = 0; each < size && room; each++, room--) put_hex(part[each]);
        }
        put("\n");
        if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGXFSZ)) break;
    }
    return false;
}

}  // namespace pokergrade
