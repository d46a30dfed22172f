#pragma GCC system_header
#include <cstdio>
#include <tuple>

namespace library {

template <class T> T never_named(T x) { return x; }
inline int only_for_unnamed() { return 1; }
inline int unnamed_caller() { return only_for_unnamed(); }
template <class T> struct UnnamedClass;
template <class T> struct UnnamedClass<T *> {};

inline int overloaded(int) { return 1; }
template <class T, class = std::enable_if_t<(sizeof(T) > 4)>> int overloaded(T) { return 2; }
inline int(in_parentheses)() { return overloaded(1.0); }

struct Pair {
  int items[2];
};
inline const int *begin(const Pair &p) { return p.items; }
inline const int *end(const Pair &p) { return p.items + 2; }
template <size_t Index> int get(const Pair &p) { return p.items[1 - Index]; }
inline int operator-(const Pair &p) { return p.items[0] - p.items[1]; }

template <class T>
  requires requires(T x) { x + 1; }
inline int constrained(T) {
  return 0;
}
inline int after_constrained() { return 7; }

inline int announce(const char *what) { return puts(what); }
static int in_braces{announce("braces")};
static int with_arguments(announce("arguments"));
__attribute__((constructor(200))) static void at_start() { announce("constructor"); }

} // namespace library

template <> struct std::tuple_size<library::Pair> : std::integral_constant<size_t, 2> {};
template <size_t Index> struct std::tuple_element<Index, library::Pair> {
  using type = int;
};
