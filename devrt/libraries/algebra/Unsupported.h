// Entry points that name themselves and fail, so that a program which does not need them can load.
#pragma once

#include "devrt/libraries/LibraryCall.h"

/// The file that uses this defines its library's status NotSupported.
#define WASTE_UNSUPPORTED(Name)                                                                    \
  extern "C" [[gnu::visibility("default")]] int Name() {                                           \
    waste::libraries::sayUnsupported(#Name);                                                       \
    return NotSupported;                                                                           \
  }

#define WASTE_UNSUPPORTED_TYPED(Prefix, Stem)                                                      \
  WASTE_UNSUPPORTED(Prefix##S##Stem)                                                               \
  WASTE_UNSUPPORTED(Prefix##D##Stem)                                                               \
  WASTE_UNSUPPORTED(Prefix##C##Stem)                                                               \
  WASTE_UNSUPPORTED(Prefix##Z##Stem)
