#pragma once

// All threads of a block of whole warps call this. Thread 0 gets the sum of their values.
__device__ int blockSum(int value);
