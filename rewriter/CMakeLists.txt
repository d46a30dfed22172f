add_subdirectory(ir)
add_subdirectory(lower)
add_subdirectory(pipeline)
add_subdirectory(ptx)
add_subdirectory(target)
add_subdirectory(vectorize)
add_subdirectory(jit)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_library(wasteRewriter STATIC
  Backend.cpp
  Compile.cpp
  JoinObjects.cpp
  LinkDevice.cpp
  SanitizerSupport.cpp
  frontend/Coverage.cpp
  frontend/CudaRules.cpp
  frontend/DemoteDoubles.cpp
  frontend/DeviceReach.cpp
  frontend/DeviceSide.cpp
  frontend/Editing.cpp
  frontend/FastMath.cpp
  frontend/Flushing.cpp
  frontend/HostSide.cpp
  frontend/KernelArguments.cpp
  frontend/LambdaTraits.cpp
  frontend/LargeConstants.cpp
  frontend/LaunchShapes.cpp
  frontend/NameRequests.cpp
  frontend/NestedLaunches.cpp
  frontend/Parse.cpp
  frontend/PtxOperands.cpp
  frontend/Relocatable.cpp
  frontend/Spaces.cpp
  frontend/Unit.cpp
  job/Diagnostics.cpp
  job/Invocation.cpp
  job/TimeTrace.cpp
  job/Workers.cpp
  source/Identity.cpp
  source/InlinePtx.cpp
  source/Launches.cpp
  source/Leniency.cpp
  source/Preprocess.cpp
  source/Qualifiers.cpp
  source/References.cpp
  source/Token.cpp
  source/UnusedDefinitions.cpp)
target_link_libraries(wasteRewriter PUBLIC wasteIR PRIVATE wasteLower waste::clang)
# Clang finds its own headers from where its program would be.
set_source_files_properties(job/Invocation.cpp PROPERTIES
  COMPILE_DEFINITIONS WASTE_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang++")
