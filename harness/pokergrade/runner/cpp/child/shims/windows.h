// Stands in for the Windows headers, with the few console functions that beginners use.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "../driver.h"

typedef void* HANDLE;
typedef unsigned short WORD;
typedef unsigned DWORD;
enum { STD_OUTPUT_HANDLE = -11, CP_UTF8 = 65001 };
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };

inline void Sleep(DWORD milliseconds) { pokergrade::pass_time(milliseconds * 1000000ULL); }
inline int Beep(DWORD, DWORD) { return 1; }
inline HANDLE GetStdHandle(int) { return nullptr; }
inline int SetConsoleTextAttribute(HANDLE, int) { return 1; }
inline int SetConsoleOutputCP(unsigned) { return 1; }
inline int SetConsoleCP(unsigned) { return 1; }
inline int SetConsoleTitle(const char*) { return 1; }
