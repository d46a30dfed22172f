/* Any host compiler will do, so only the qualifiers are left to define. */
#include "../host_defines.h"
