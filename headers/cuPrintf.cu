// Programs include this file for the definitions, which the header has.
#include "cuPrintf.cuh"
