/* The steps of the sparse factorizations are declared with the solvers. */
#include "cusolverSp.h"
