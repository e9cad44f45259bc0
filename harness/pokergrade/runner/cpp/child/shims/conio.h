// Stands in for the console header of Windows compilers.
#pragma once

#include <cstdio>

// A key press is the first character of the next line that has one, or else Enter.
inline int _getch() {
    int key = std::getchar();
    if (key == '\n') key = std::getchar();
    return key == '\n' ? '\r' : key;
}
inline int getch() { return _getch(); }
inline int _getche() { return _getch(); }
inline int getche() { return _getch(); }
inline int _kbhit() { return 1; }
inline int kbhit() { return 1; }
inline void clrscr() {}
