// Stands in for the Windows headers, with the console functions that beginners use.
#pragma once

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "../driver.h"

#define TRUE 1
#define FALSE 0
#define TEXT(text) text
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4

typedef void *HANDLE, *HWND;
typedef int BOOL;
typedef short SHORT;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT;
struct COORD { SHORT X, Y; };
struct SMALL_RECT { SHORT Left, Top, Right, Bottom; };
struct CONSOLE_CURSOR_INFO { DWORD dwSize; BOOL bVisible; };
struct CONSOLE_SCREEN_BUFFER_INFO {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
};
enum { STD_INPUT_HANDLE = -10, STD_OUTPUT_HANDLE = -11, STD_ERROR_HANDLE = -12, CP_UTF8 = 65001 };
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };
enum { ENABLE_PROCESSED_OUTPUT = 1 };

inline void Sleep(DWORD milliseconds) { pokergrade::pass_time(milliseconds * 1000000ULL); }
inline DWORD GetTickCount() { return std::clock() / 1000; }
inline DWORD GetTickCount64() { return GetTickCount(); }
inline HANDLE GetStdHandle(int) { return stdout; }
inline HWND GetConsoleWindow() { return stdout; }
inline UINT GetConsoleOutputCP() { return CP_UTF8; }
inline BOOL GetConsoleMode(HANDLE, DWORD* mode) { return *mode = 0, TRUE; }
inline BOOL GetConsoleCursorInfo(HANDLE, CONSOLE_CURSOR_INFO* info) { return *info = {25, TRUE}, TRUE; }
inline BOOL GetConsoleScreenBufferInfo(HANDLE, CONSOLE_SCREEN_BUFFER_INFO* info) {
    return *info = {{80, 24}, {0, 0}, 7, {0, 0, 79, 23}, {80, 24}}, TRUE;
}

// What is printed somewhere else on the screen is on a line of its own.
inline BOOL SetConsoleCursorPosition(HANDLE, COORD) { return std::puts(""), TRUE; }

inline BOOL Beep(DWORD, DWORD) { return TRUE; }
inline BOOL SetConsoleTextAttribute(HANDLE, int) { return TRUE; }
inline BOOL SetConsoleOutputCP(UINT) { return TRUE; }
inline BOOL SetConsoleCP(UINT) { return TRUE; }
inline BOOL SetConsoleMode(HANDLE, DWORD) { return TRUE; }
inline BOOL SetConsoleTitle(const void*) { return TRUE; }
inline BOOL SetConsoleTitleA(const char*) { return TRUE; }
inline BOOL SetConsoleTitleW(const wchar_t*) { return TRUE; }
inline BOOL SetConsoleCursorInfo(HANDLE, const CONSOLE_CURSOR_INFO*) { return TRUE; }
inline BOOL SetConsoleScreenBufferSize(HANDLE, COORD) { return TRUE; }
inline BOOL SetConsoleWindowInfo(HANDLE, BOOL, const SMALL_RECT*) { return TRUE; }
inline BOOL FillConsoleOutputCharacter(HANDLE, int, DWORD, COORD, DWORD*) { return TRUE; }
inline BOOL FillConsoleOutputAttribute(HANDLE, WORD, DWORD, COORD, DWORD*) { return TRUE; }
