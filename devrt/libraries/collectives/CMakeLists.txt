waste_add_library(nccl
  Api.cpp Communicator.cpp Endpoint.cpp Group.cpp Reduction.cpp Rendezvous.cpp Routines.cpp
  Transfer.cpp Unsupported.cpp)

waste_add_plugin(gloo gloo gloo/transport/tcp/device.h "NCCL's ranks must be in one process" Gloo.cpp)
