// Accesses to multicast memory, of which no device here has any. On other memory, a GPU stores and
// reduces as usual, and faults at a load.
#include "devrt/ptx/instructions/Instructions.h"

#include "headers/waste/texture/descriptor.h"

namespace waste::ptx {

void expandMulticastAccess(Expansion &E) {
  enum Kind : uint8_t { Store, Reduce, Load };
  size_t Wanted = E.needOneOf({"st", "red", "ld_reduce"});
  if (Wanted != Load)
    return Wanted == Store ? expandStore(E) : expandAtomic(E);
  E.needOneOf({"add", "min", "max", "and", "or", "xor"});
  E.ignore({"acc::*"});
  E.address(1, E.space());
  Address From{E.constant(64, __waste::tex::NotMulticast)};
  takeOrder(E, From.Mode, Order::Relaxed);
  unsigned Count = E.vectorLength();
  Type Of = E.type();
  E.writeAll(E.operand(0), E.load(From, Of.bits(), Count), Of);
}

} // namespace waste::ptx
