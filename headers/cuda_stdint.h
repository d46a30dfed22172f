/* Integers of fixed widths. */
#include <stdint.h>
