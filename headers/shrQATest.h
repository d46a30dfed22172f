// The lines with which the samples of CUDA SDK 4 begin and end.
#pragma GCC system_header
#if __has_include_next(<shrQATest.h>) /* A project's own copy wins. */
#include_next <shrQATest.h>
#elif !defined(SHR_QATEST_H)
#define SHR_QATEST_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif

enum eQAstatus { QA_FAILED = 0, QA_PASSED = 1, QA_WAIVED = 2 };

/// Where the program's name starts in its path.
inline int findExeNameStart(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? int(slash + 1 - path) : 0;
}

inline bool __shrIsQATest(int argc, const char *const *argv) {
  for (int i = 1; i < argc; ++i)
    if (strcasecmp(argv[i] + strspn(argv[i], "-"), "qatest") == 0)
      return true;
  return false;
}

inline void __shrQALine(bool isQATest, int argc, const char *const *argv, const char *word,
                        const char *otherwise) {
  const char *name = argc > 0 ? argv[0] + findExeNameStart(argv[0]) : "";
  if (isQATest) {
    printf("&&&& %s %s", word, name);
    for (int i = 1; i < argc; ++i)
      printf(" %s", argv[i]);
    printf("\n");
  } else {
    printf(otherwise, name, word);
  }
  fflush(stdout);
}

inline int shrQAStart(int argc, const char *const *argv) {
  __shrQALine(__shrIsQATest(argc, argv), argc, argv, "RUNNING", "[%s] starting...\n\n");
  return argc > 0 ? findExeNameStart(argv[0]) : 0;
}

inline void shrQAFinish2(bool isQATest, int argc, const char *const *argv, int status) {
  const char *word = status == QA_FAILED ? "FAILED" : status == QA_WAIVED ? "WAIVED" : "PASSED";
  __shrQALine(isQATest, argc, argv, word, "[%s] test results...\n%s\n");
}

inline void shrQAFinish(int argc, const char *const *argv, int status) {
  shrQAFinish2(__shrIsQATest(argc, argv), argc, argv, status);
}

inline void shrQAFinishExit2(bool isQATest, int argc, const char *const *argv, int status) {
  shrQAFinish2(isQATest, argc, argv, status);
  exit(status == QA_FAILED ? EXIT_FAILURE : EXIT_SUCCESS);
}

inline void shrQAFinishExit(int argc, const char *const *argv, int status) {
  shrQAFinishExit2(__shrIsQATest(argc, argv), argc, argv, status);
}

#endif
