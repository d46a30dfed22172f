target_sources(wasteRuntimeCore PRIVATE
  CallSite.cpp
  HostFinding.cpp
  Interrupt.cpp
  Log.cpp
  MemoryLimit.cpp
  OutputFile.cpp
  PythonLine.cpp
  ReportFile.cpp
  StatusLine.cpp
  TextPrinter.cpp
  Timeout.cpp)
set_property(SOURCE ReportFile.cpp TARGET_DIRECTORY wasteRuntimeCore
  PROPERTY COMPILE_DEFINITIONS WASTE_VERSION="${PROJECT_VERSION}")
