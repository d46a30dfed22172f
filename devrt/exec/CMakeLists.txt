target_sources(wasteRuntime PRIVATE
  AccessServices.cpp
  Crew.cpp
  Events.cpp
  KernelMemory.cpp
  KernelReports.cpp
  PlugIn.cpp
  NamedBarriers.cpp
  Printf.cpp
  Stacks.cpp
  Team.cpp
  ThreadFibers.cpp
  ThreadServices.cpp
  WarpFibers.cpp
  WarpLayout.cpp
  Worker.cpp)
target_link_libraries(wasteRuntime PRIVATE Boost::context waste::openmp ${CMAKE_DL_LIBS})
