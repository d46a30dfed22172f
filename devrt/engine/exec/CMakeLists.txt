target_sources(wasteRuntime PRIVATE
  AccessServices.cpp
  Barriers.cpp
  BlockRunner.cpp
  ClusterRunner.cpp
  Events.cpp
  Journal.cpp
  KernelMemory.cpp
  KernelReports.cpp
  LaneGroups.cpp
  MatrixUnit.cpp
  Meetings.cpp
  PlugIn.cpp
  Printf.cpp
  RetiredServices.cpp
  SharedMatrices.cpp
  Stacks.cpp
  ThreadFibers.cpp
  ThreadServices.cpp
  WaitWatch.cpp
  WarpFibers.cpp
  WarpLayout.cpp
  Worker.cpp)
target_link_libraries(wasteRuntime PRIVATE Boost::context waste::openmp ${CMAKE_DL_LIBS})
