#include "devrt/core/device/Current.h"

#include "devrt/engine/exec/PerThread.h"

#include <utility>

namespace waste::device {
namespace {

struct Stack {
  ~Stack() { Now.OnTop = nullptr; }
  std::vector<ContextRef> Entries;
};

std::vector<ContextRef> &stack() { return exec::perThread<Stack>().Entries; }

} // namespace

void pushContext(Context &Own) {
  stack().push_back(Own.ref());
  Now.OnTop = &Own;
}

ContextRef popContext() {
  std::vector<ContextRef> &Entries = stack();
  if (Entries.empty())
    return nullptr;
  ContextRef Old = std::move(Entries.back());
  Entries.pop_back();
  Now.OnTop = Entries.empty() ? nullptr : Entries.back().get();
  return Old;
}

void makeCurrent(Context &Own) {
  if (Now.OfScope) {
    Now.OfScope = &Own;
  } else if (Now.OnTop != &Own) {
    popContext();
    pushContext(Own);
  }
}

} // namespace waste::device
