// Lets MPI's calls take device pointers, as a CUDA-aware MPI's do.
#pragma once

namespace waste::api {

/// Does nothing unless the program has loaded an MPI library. Hold no lock.
void makeMpiTakeDevicePointers();

} // namespace waste::api
