// Stands in for the console header of Windows compilers.
#pragma once

#include <cstdio>

#ifdef POKERGRADE_PORTABLE
#define POKERGRADE_KEY pokergrade_getchar
#else
#define POKERGRADE_KEY std::getchar
#endif

// A key press is the first character of the next line that has one, or else Enter.
inline int _getch() {
    int key = POKERGRADE_KEY();
    if (key == '\n') key = POKERGRADE_KEY();
    return key == '\n' ? '\r' : key;
}
inline int getch() { return _getch(); }
inline int _getche() { return _getch(); }
inline int getche() { return _getch(); }
inline int _kbhit() { return 1; }
inline int kbhit() { return 1; }
inline void clrscr() {}
