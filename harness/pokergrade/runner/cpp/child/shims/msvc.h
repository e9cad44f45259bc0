// Stands in for what Visual C++'s library adds to the standard one. MinGW has most of it.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <stdexcept>

#include "../driver.h"

// `exception("text")` is compiled as this.
typedef std::runtime_error pokergrade_exception;
namespace std { using ::pokergrade_exception; }

typedef char TCHAR, _TCHAR;
#define _T(text) text
#define _tprintf printf

// The size that follows each text among the arguments is left out.
template <class Place> void pokergrade_list(void**& next, Place* place) { *next++ = place; }
inline void pokergrade_list(void**&, unsigned long long) {}
template <class Scan, class... Given>
int pokergrade_scan(Scan scan, Given... given) {
    void *at[8 + sizeof...(given)] = {}, **next = at;
    for (int each : {0, (pokergrade_list(next, given), 0)...}) (void)each;
    return scan(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]);
}
#ifdef POKERGRADE_PORTABLE
#define POKERGRADE_READING(name) pokergrade_##name
#else
#define POKERGRADE_READING(name) std::name
#endif
template <class... Given>
int pokergrade_scanf_s(const char* format, Given... given) {
    return pokergrade_scan([=](auto... at) { return POKERGRADE_READING(scanf)(format, at...); }, given...);
}
#define scanf_s pokergrade_scanf_s

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <process.h>
#else
#include <strings.h>

#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define __cdecl
#define __stdcall
#define __forceinline inline
#define __declspec(what)
#define __pragma(what)
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define _countof(array) (sizeof(array) / sizeof *(array))
#define printf_s printf
#define fprintf_s fprintf
#define wprintf_s wprintf
#define _snprintf snprintf
#define _stricmp strcasecmp
#define _strcmpi strcasecmp
#define stricmp strcasecmp
#define strcmpi strcasecmp
#define _strnicmp strncasecmp
#define _strdup strdup
#define strtok_s strtok_r
#define _fileno fileno
#define _isatty(file) 0
#define _getpid getpid
#define _itoa itoa

typedef int errno_t;
enum { _O_TEXT = 0x4000, _O_BINARY = 0x8000, _O_WTEXT = 0x10000, _O_U16TEXT = 0x20000, _O_U8TEXT = 0x40000 };

namespace pokergrade { extern bool windows_formats; }
inline int _setmode(int, int) { return pokergrade::windows_formats = true, _O_TEXT; }
inline void _sleep(unsigned long milliseconds) { pokergrade::pass_time(milliseconds * 1000000ULL); }
inline int _flushall() { return 0; }
inline int rand_s(unsigned* number) { return *number = pokergrade::draw_below(1 << 30), 0; }
inline int localtime_s(std::tm* into, const std::time_t* at) { return !localtime_r(at, into); }
inline int gmtime_s(std::tm* into, const std::time_t* at) { return !gmtime_r(at, into); }
inline int ctime_s(char* into, std::size_t, const std::time_t* at) { return !ctime_r(at, into); }
inline int asctime_s(char* into, std::size_t, const std::tm* at) { return !asctime_r(at, into); }
inline int fopen_s(std::FILE** file, const char* path, const char* mode) { return !(*file = std::fopen(path, mode)); }

inline char* itoa(int number, char* into, int base) {
    return std::sprintf(into, base == 16 ? "%x" : base == 8 ? "%o" : "%d", number), into;
}
inline int _itoa_s(int number, char* into, int base) { return !itoa(number, into, base); }
inline int _itoa_s(int number, char* into, std::size_t, int base) { return !itoa(number, into, base); }

// Each of these takes an array, or a pointer and a size.
inline int strcpy_s(char* into, const char* text) { return !std::strcpy(into, text); }
inline int strcpy_s(char* into, std::size_t, const char* text) { return strcpy_s(into, text); }
inline int strcat_s(char* into, const char* text) { return !std::strcat(into, text); }
inline int strcat_s(char* into, std::size_t, const char* text) { return strcat_s(into, text); }
inline int strncpy_s(char* into, const char* text, std::size_t most) { return *into = 0, !std::strncat(into, text, most); }
inline int strncpy_s(char* into, std::size_t, const char* text, std::size_t most) { return strncpy_s(into, text, most); }
template <class... Given>
int sprintf_s(char* into, const char* format, Given... given) { return std::sprintf(into, format, given...); }
template <class... Given>
int sprintf_s(char* into, std::size_t size, const char* format, Given... given) {
    return std::snprintf(into, size, format, given...);
}
inline char* gets_s(char* into, std::size_t size) {
    return POKERGRADE_READING(fgets)(into, size, stdin) ? (into[std::strcspn(into, "\n")] = 0, into) : nullptr;
}
template <std::size_t size>
char* gets_s(char (&into)[size]) { return gets_s(into, size); }

template <class... Given>
int sscanf_s(const char* text, const char* format, Given... given) {
    return pokergrade_scan([=](auto... at) { return std::sscanf(text, format, at...); }, given...);
}
#endif
