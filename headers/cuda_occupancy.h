/* Thrust 1.x includes this header and uses nothing in it. The stand-alone calculator (cudaOcc*) is
   not implemented, so it is not declared; the runtime's cudaOccupancy* functions are. */
#ifndef __cuda_occupancy_h__
#define __cuda_occupancy_h__

#include <limits.h>
#include <stddef.h>
#include <string.h>

#endif
