// A program of an older format needs the services that its machine code names in order to load.
// It runs from its bitcode, so it calls none of them.
#include <cstdlib>

#define RETIRED(Name)                                                                              \
  extern "C" [[gnu::visibility("default")]] void Name() { std::abort(); }

// Format 1.
RETIRED(__wasteActiveMask)
RETIRED(__wasteBallot)
RETIRED(__wasteBarrier)
RETIRED(__wasteClusterBarrier)
RETIRED(__wasteGridBarrier)
RETIRED(__wasteNamedBarrier)
RETIRED(__wasteShuffle)
