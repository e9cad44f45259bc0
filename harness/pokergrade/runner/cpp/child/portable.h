// Opens every unit that is built without Linux's features.
#pragma once

// Only glibc can tell the driver when `stdin` is read, so the student's calls are renamed to these.
int pokergrade_getchar();
int pokergrade_getc(void* file);
int pokergrade_fgetc(void* file);
char* pokergrade_fgets(char* into, int size, void* file);
int pokergrade_scanf(const char* format, ...);
int pokergrade_fscanf(void* file, const char* format, ...);

namespace pokergrade {
unsigned draw_entropy();
}

namespace std {

// Stands in for random_device, whose own function not every linker lets the driver replace.
struct pokergrade_random_device {
    typedef unsigned result_type;
    pokergrade_random_device() {}
    template <class Token>
    explicit pokergrade_random_device(const Token&) {}
    pokergrade_random_device(const pokergrade_random_device&) = delete;
    void operator=(const pokergrade_random_device&) = delete;
    static constexpr unsigned min() { return 0; }
    static constexpr unsigned max() { return ~0U; }
    double entropy() const noexcept { return 32; }
    unsigned operator()() { return pokergrade::draw_entropy(); }
};

}  // namespace std

#ifdef _WIN32
// Windows lacks these. The driver defines them.
extern "C" {
long random();
void srandom(unsigned);
long lrand48();
double drand48();
void srand48(long);
}
#endif
