// Skipping ahead in a linear generator.
//
// One step is a linear map T, which satisfies its characteristic polynomial P. So T^n is r(T),
// where r = x^n mod P, and that is a sum of the next few states. A generator supplies a *jump*,
// which holds such an r and can square itself and apply itself to a state.
#ifndef WASTE_RANDOM_JUMP_H
#define WASTE_RANDOM_JUMP_H

#include "../inline.h"

namespace __waste {

/// The jump is the same in all lanes, so a warp squares it only once for them all.
template <class TJump>
__WASTE_HOST_DEVICE void repeatJump(TJump jump, unsigned long long times, unsigned *state) {
  for (; times != 0; times /= 2) {
    if (times % 2 != 0)
      jump.applyTo(state);
    jump = jump.squared();
  }
}

} // namespace __waste

#endif
