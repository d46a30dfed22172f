/* One of the names under which programs include the device intrinsics. */
#include "../device_functions.h"
