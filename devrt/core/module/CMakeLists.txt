target_sources(wasteRuntimeCore PRIVATE
  Family.cpp
  Function.cpp
  KernelLaunch.cpp
  LaunchRules.cpp
  Library.cpp
  Module.cpp
  Registry.cpp)
target_sources(wasteRuntime PRIVATE NestedServices.cpp)
