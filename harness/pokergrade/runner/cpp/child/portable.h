// Opens every unit that is built without Linux's features.
#pragma once

// Only glibc can tell the driver when `stdin` is read, so the student's calls are renamed to these.
int pokergrade_getchar();
int pokergrade_getc(void* file);
int pokergrade_fgetc(void* file);
char* pokergrade_fgets(char* into, int size, void* file);
int pokergrade_scanf(const char* format, ...);
int pokergrade_fscanf(void* file, const char* format, ...);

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
