#include "devrt/core/texture/References.h"

#include "devrt/core/texture/Objects.h"
#include "devrt/memory/Memory.h"

#include <atomic>
#include <cstring>
#include <mutex>
#include <unordered_map>

namespace waste::texture {
namespace {

using Owner = std::shared_ptr<const uint64_t>;

struct Binding {
  size_t Size;
  Owner Object;
  Owner LatestCopy{};
};

struct State {
  std::mutex Lock;
  std::unordered_map<uint64_t, Binding> Bindings;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

std::atomic<bool> HasReferences = false;

template <class Function> Owner own(uint64_t Address, Function Release) {
  return {new uint64_t(Address), [Release](const uint64_t *Old) {
            Release(*Old);
            delete Old;
          }};
}

} // namespace

void noteBinding(uint64_t Reference, size_t Size, uint64_t Object) {
  const std::lock_guard Guard(state().Lock);
  state().Bindings.insert_or_assign(Reference, Binding{Size, own(Object, destroyUnusedObject)});
  HasReferences = true;
}

bool hasReferences() { return HasReferences; }

Owner copyOfReference(uint64_t Variable, size_t Size) {
  const std::lock_guard Guard(state().Lock);
  const auto Entry = state().Bindings.find(Variable);
  if (Entry == state().Bindings.end() || Entry->second.Size != Size)
    return nullptr;
  Owner &Copy = Entry->second.LatestCopy;
  const void *Now = memory::pointerTo(Variable);
  if (Copy && std::memcmp(memory::findRegion(*Copy)->Memory, Now, Size) == 0)
    return Copy;
  const uint64_t Address = memory::allocate({.Range = {0, Size, nullptr, /*IsConstant=*/true},
                                             .From = memory::Origin::Variable,
                                             .Name = "a texture or surface reference"});
  if (Address == 0)
    throw std::bad_alloc();
  std::memcpy(memory::findRegion(Address)->Memory, Now, Size);
  Copy = own(Address, [Object = Entry->second.Object](uint64_t Old) {
    memory::release(Old, memory::Origin::Variable);
  });
  return Copy;
}

} // namespace waste::texture
