/* Every type of the runtime API, and none of its functions. */
#ifndef WASTE_BUILTIN_TYPES_H
#define WASTE_BUILTIN_TYPES_H

#include "device_types.h"
#include "driver_types.h"
#include "surface_types.h"
#include "texture_types.h"
#include "vector_types.h"

#endif
