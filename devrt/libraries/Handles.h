// The objects behind a library's handles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace waste::libraries {

/// A handle is a pointer or an integer whose value is never used again, so a stale one is refused.
template <class Handle, class Object> class Handles {
public:
  static Handle add(std::shared_ptr<Object> New) {
    Handles &All = instance();
    const std::lock_guard Guard(All.Lock);
    Handle Key;
    if constexpr (std::is_pointer_v<Handle>)
      Key = reinterpret_cast<Handle>(++All.Made * alignof(std::max_align_t));
    else
      Key = static_cast<Handle>(++All.Made);
    All.Objects.emplace(Key, std::move(New));
    return Key;
  }

  static std::shared_ptr<Object> find(Handle Key) {
    Handles &All = instance();
    const std::lock_guard Guard(All.Lock);
    const auto Entry = All.Objects.find(Key);
    return Entry == All.Objects.end() ? nullptr : Entry->second;
  }

  static bool remove(Handle Key) {
    Handles &All = instance();
    const std::lock_guard Guard(All.Lock);
    return All.Objects.erase(Key) != 0;
  }

private:
  /// Never destroyed, since programs release handles from their static destructors.
  static Handles &instance() {
    static Handles &Only = *new Handles;
    return Only;
  }

  std::mutex Lock;
  std::unordered_map<Handle, std::shared_ptr<Object>> Objects;
  uintptr_t Made = 0;
};

} // namespace waste::libraries
