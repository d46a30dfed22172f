#include "devrt/core/device/Current.h"

#include "devrt/engine/exec/PerThread.h"

#include <utility>

namespace waste::device {
namespace {

/// Every call reads these, so they are apart from the stack, which costs more to reach.
struct Shortcuts {
  Context *Top, *OfScope;
};
constinit thread_local Shortcuts Now{};

struct Stack {
  ~Stack() { Now.Top = nullptr; }
  std::vector<ContextRef> Entries;
};

std::vector<ContextRef> &stack() { return exec::perThread<Stack>().Entries; }

} // namespace

Context *currentContext() {
  const Shortcuts Own = Now;
  return Own.OfScope ? Own.OfScope : Own.Top;
}

Context &context() {
  Context *Own = currentContext();
  return Own ? *Own : Device::at(0).Primary;
}

void pushContext(Context &Own) {
  stack().push_back(Own.ref());
  Now.Top = &Own;
}

ContextRef popContext() {
  std::vector<ContextRef> &Entries = stack();
  if (Entries.empty())
    return nullptr;
  ContextRef Old = std::move(Entries.back());
  Entries.pop_back();
  Now.Top = Entries.empty() ? nullptr : Entries.back().get();
  return Old;
}

void makeCurrent(Context &Own) {
  if (Now.OfScope) {
    Now.OfScope = &Own;
  } else if (Now.Top != &Own) {
    popContext();
    pushContext(Own);
  }
}

Scope::Scope(Context &Own) : Outer(std::exchange(Now.OfScope, &Own)) {}
Scope::~Scope() { Now.OfScope = Outer; }

} // namespace waste::device
