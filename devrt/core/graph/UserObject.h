// A resource of the program's whose life graphs can prolong.
#pragma once

#include "devrt/core/graph/Registered.h"
#include "headers/driver_types.h"

#include <memory>

namespace waste::graph {

/// The program, graphs and their launches share it. Safe from many threads.
class UserObject : public Registered<UserObject, cudaUserObject_t, 0x56>,
                   public std::enable_shared_from_this<UserObject> {
public:
  explicit UserObject(cudaHostNodeParams Destroy) : Destroy(Destroy) {}
  ~UserObject();

  // The program's own references.
  void retain(unsigned Count);
  /// False if it has fewer. The caller must hold the object too.
  bool release(unsigned Count);

private:
  const cudaHostNodeParams Destroy;
  std::mutex Lock;
  uint64_t ProgramsCount = 0;
  std::shared_ptr<UserObject> ProgramsShare;
};

} // namespace waste::graph
