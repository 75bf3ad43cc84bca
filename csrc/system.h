/* All that differs between operating systems in compiled code. w2v/io/system.py holds the rest.

   A function that can fail returns the system's error number, or else 0. `w2v_raise` makes that an OSError. */
#ifndef W2V_SYSTEM_H
#define W2V_SYSTEM_H

#include <Python.h>
#include <locale.h>
#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <io.h>
#include <windows.h>
#else
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
#endif

enum { W2V_MOST_MOVED = 1 << 30 }; /* bytes in one call: macOS takes less than 2 GB, and Windows less than 4 */

typedef struct {
    int64_t size, modified;
} w2v_file_state;

/* A mapped file. The handler of SIGBUS may walk the list at any moment, so entries are reused but never freed. */
typedef struct w2v_region {
    char *volatile start; /* NULL while the entry is free */
    volatile int64_t length;
    volatile int has_faulted;
    struct w2v_region *next;
} w2v_region;

static w2v_region *w2v_regions; /* the GIL guards changes */

#ifdef _WIN32

static inline PyObject *w2v_raise(int error) { return PyErr_SetFromWindowsErr(error); }

static inline HANDLE w2v_handle(int descriptor) { return (HANDLE)_get_osfhandle(descriptor); }

static inline int w2v_move_some(int descriptor, char *bytes, int size, int64_t at, int writes, int64_t *moved) {
    OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
    DWORD count = 0;
    BOOL is_done = writes ? WriteFile(w2v_handle(descriptor), bytes, size, &count, &place)
                          : ReadFile(w2v_handle(descriptor), bytes, size, &count, &place);
    *moved = count;
    return is_done || GetLastError() == ERROR_HANDLE_EOF ? 0 : GetLastError();
}

static inline int w2v_get_state(int descriptor, w2v_file_state *state) {
    LARGE_INTEGER size;
    FILETIME time;
    HANDLE file = w2v_handle(descriptor);
    if (!GetFileSizeEx(file, &size) || !GetFileTime(file, NULL, NULL, &time)) return GetLastError();
    *state = (w2v_file_state){size.QuadPart, (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime)};
    return 0;
}

/* Windows lets nobody shorten a mapped file, so a region never faults. */
static inline int w2v_map(int descriptor, w2v_region *region) {
    HANDLE mapping = CreateFileMappingW(w2v_handle(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping) return GetLastError();
    region->start = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, region->length);
    int error = region->start ? 0 : GetLastError();
    CloseHandle(mapping);
    return error;
}

static inline void w2v_unmap(char *start, int64_t length) { UnmapViewOfFile(start); }

typedef struct {
    int mode;
    wchar_t *name;
} w2v_locale;

static inline w2v_locale w2v_enter_c_locale(void) {
    w2v_locale earlier = {_configthreadlocale(_ENABLE_PER_THREAD_LOCALE)};
    earlier.name = _wcsdup(_wsetlocale(LC_NUMERIC, NULL));
    _wsetlocale(LC_NUMERIC, L"C");
    return earlier;
}

static inline void w2v_leave_c_locale(w2v_locale earlier) {
    _wsetlocale(LC_NUMERIC, earlier.name);
    free(earlier.name);
    _configthreadlocale(earlier.mode);
}

#else

static inline PyObject *w2v_raise(int error) {
    errno = error;
    return PyErr_SetFromErrno(PyExc_OSError);
}

static inline int w2v_move_some(int descriptor, char *bytes, int size, int64_t at, int writes, int64_t *moved) {
    do *moved = writes ? pwrite(descriptor, bytes, size, at) : pread(descriptor, bytes, size, at);
    while (*moved < 0 && errno == EINTR);
    return *moved < 0 ? errno : 0;
}

static inline int w2v_get_state(int descriptor, w2v_file_state *state) {
    struct stat status;
    if (fstat(descriptor, &status)) return errno;
    *state = (w2v_file_state){status.st_size, status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec};
    return 0;
}

static struct sigaction w2v_earlier_action;

/* Reading a page that a file no longer has raises SIGBUS, which would end the process. With zeros in the file's
   place, the read finishes. */
static inline void w2v_on_bus_error(int number, siginfo_t *info, void *context) {
    static int has_passed_on;
    char *address = info->si_addr;
    for (w2v_region *region = w2v_regions; region; region = region->next) {
        char *start = region->start;
        if (start && start <= address && address < start + region->length) {
            region->has_faulted = 1;
            if (mmap(start, region->length, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANON, -1, 0) != MAP_FAILED) return;
        }
    }
    /* It is not ours. The earlier handler gets one turn, since it may hand the signal back. */
    if (has_passed_on++) signal(SIGBUS, SIG_DFL);
    else sigaction(SIGBUS, &w2v_earlier_action, NULL);
    raise(SIGBUS);
}

static inline int w2v_map(int descriptor, w2v_region *region) {
    char *start = mmap(NULL, region->length, PROT_READ, MAP_SHARED, descriptor, 0);
    if (start == MAP_FAILED) return errno;
    region->start = start;

    /* Again for each file, in case a handler such as faulthandler's has taken its place. */
    struct sigaction current, action = {.sa_sigaction = w2v_on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    sigaction(SIGBUS, NULL, &current);
    if (current.sa_sigaction != w2v_on_bus_error) sigaction(SIGBUS, &action, &w2v_earlier_action);
    return 0;
}

static inline void w2v_unmap(char *start, int64_t length) { munmap(start, length); }

typedef locale_t w2v_locale;

static inline w2v_locale w2v_enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); }

static inline void w2v_leave_c_locale(w2v_locale earlier) { freelocale(uselocale(earlier)); }

#endif

/* Reads or `writes` at a place in a file, which many threads may do at once. Less than `size` is `moved` only where
   the file ends. A disk that fills takes a part first, and then reports the error. */
static inline int w2v_move_at(int descriptor, char *bytes, int64_t size, int64_t at, int writes, int64_t *moved) {
    int64_t count = 1;
    for (*moved = 0; *moved < size && count; *moved += count) {
        int wanted = size - *moved < W2V_MOST_MOVED ? (int)(size - *moved) : W2V_MOST_MOVED;
        int error = w2v_move_some(descriptor, bytes + *moved, wanted, at + *moved, writes, &count);
        if (error) return error;
    }
    return 0;
}

#endif
