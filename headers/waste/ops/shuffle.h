// Which lane a shuffle reads.
//
// The warp is cut into segments of `width` lanes, a power of two. A lane whose source lies outside
// its segment reads itself, except that a butterfly may reach into earlier segments. Only the low
// five bits of the operand count.
#ifndef WASTE_OPS_SHUFFLE_H
#define WASTE_OPS_SHUFFLE_H

#include "../inline.h"

namespace __waste {

/// The bits of a lane's number that give its place in its segment.
__WASTE_HOST_DEVICE unsigned placeBits(unsigned width) { return (width - 1) & 31; }

__WASTE_HOST_DEVICE unsigned indexedSource(unsigned lane, unsigned index, unsigned width) {
  return (lane & ~placeBits(width)) | (index & placeBits(width));
}

__WASTE_HOST_DEVICE unsigned upSource(unsigned lane, unsigned distance, unsigned width) {
  distance &= 31;
  return distance <= (lane & placeBits(width)) ? lane - distance : lane;
}

__WASTE_HOST_DEVICE unsigned downSource(unsigned lane, unsigned distance, unsigned width) {
  unsigned source = lane + (distance & 31);
  return source <= (lane | placeBits(width)) ? source : lane;
}

__WASTE_HOST_DEVICE unsigned butterflySource(unsigned lane, unsigned flipped, unsigned width) {
  unsigned source = lane ^ (flipped & 31);
  return source <= (lane | placeBits(width)) ? source : lane;
}

} // namespace __waste

#endif
