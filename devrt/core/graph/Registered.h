// Objects that the program names by a handle, and that something else owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <unordered_map>

namespace waste::graph {

/// An object has its handle while it lives. A handle is a number that starts with the byte Tag and
/// is never used again, so a stale one is refused and cannot crash.
template <class Derived, class Handle, uintptr_t Tag> class Registered {
public:
  Handle handle() const { return Own; }

  static Derived *find(Handle Key) {
    const std::lock_guard Guard(table().Lock);
    const auto Entry = table().Objects.find(Key);
    return Entry == table().Objects.end() ? nullptr : static_cast<Derived *>(Entry->second);
  }

private:
  friend Derived;

  struct Table {
    std::mutex Lock;
    std::unordered_map<Handle, Registered *> Objects;
    uintptr_t LastNumber = Tag << 56;
  };
  static Table &table() {
    static Table &TheTable = *new Table;
    return TheTable;
  }

  Registered(const Registered &) = delete;
  Registered &operator=(const Registered &) = delete;
  Registered() {
    const std::lock_guard Guard(table().Lock);
    Own = reinterpret_cast<Handle>(table().LastNumber += alignof(std::max_align_t));
    table().Objects.emplace(Own, this);
  }
  ~Registered() {
    const std::lock_guard Guard(table().Lock);
    table().Objects.erase(Own);
  }

  Handle Own;
};

} // namespace waste::graph
