// The libbacktrace that is part of libstdc++exp.a, which has no header and gives each name a prefix.
#pragma once

#include <stdint.h>

#define backtrace_create_state __glibcxx_backtrace_create_state
#define backtrace_pcinfo __glibcxx_backtrace_pcinfo
#define backtrace_simple __glibcxx_backtrace_simple
#define backtrace_syminfo __glibcxx_backtrace_syminfo

extern "C" {
struct backtrace_state;
using backtrace_error_callback = void (*)(void *, const char *, int);

backtrace_state *backtrace_create_state(const char *, int, backtrace_error_callback, void *);
int backtrace_pcinfo(backtrace_state *, uintptr_t,
                     int (*)(void *, uintptr_t, const char *, int, const char *),
                     backtrace_error_callback, void *);
int backtrace_simple(backtrace_state *, int, int (*)(void *, uintptr_t), backtrace_error_callback,
                     void *);
int backtrace_syminfo(backtrace_state *, uintptr_t,
                      void (*)(void *, uintptr_t, const char *, uintptr_t, uintptr_t),
                      backtrace_error_callback, void *);
}
