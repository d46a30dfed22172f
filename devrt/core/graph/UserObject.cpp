#include "devrt/core/graph/UserObject.h"

#include <thread>

namespace waste::graph {

// As on a GPU, the destructor runs on another thread: this one may hold the program's locks or
// ours.
UserObject::~UserObject() { std::thread(Destroy.fn, Destroy.userData).detach(); }

void UserObject::retain(unsigned Count) {
  const std::lock_guard Guard(Lock);
  ProgramsCount += Count;
  ProgramsShare = shared_from_this();
}

bool UserObject::release(unsigned Count) {
  const std::lock_guard Guard(Lock);
  if (Count > ProgramsCount)
    return false;
  ProgramsCount -= Count;
  if (ProgramsCount == 0)
    ProgramsShare = nullptr;
  return true;
}

} // namespace waste::graph
