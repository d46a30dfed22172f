target_sources(wasteRuntime PRIVATE
  AccessServices.cpp
  KernelCode.cpp
  KernelMemory.cpp
  KernelReports.cpp
  Launch.cpp
  Printf.cpp
  Stacks.cpp
  ThreadFibers.cpp
  ThreadServices.cpp
  WarpFibers.cpp
  WarpLayout.cpp
  Worker.cpp)
target_link_libraries(wasteRuntime PRIVATE Boost::context waste::openmp ${CMAKE_DL_LIBS})
# The JIT plug-in is looked for beside the library.
target_link_options(wasteRuntime PRIVATE "LINKER:-rpath,$ORIGIN")
