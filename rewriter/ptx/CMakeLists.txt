set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/Operations.bc)
add_custom_command(
  OUTPUT ${bitcode}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${WASTE_CLANG_TARGET} -std=c++20 -O2 -fPIC -fno-exceptions -fno-math-errno
          -ffp-contract=off -fno-jump-tables -fno-slp-vectorize -fno-vectorize -fno-strict-aliasing
          -I${PROJECT_SOURCE_DIR} -MD -MF ${bitcode}.d -emit-llvm -c -o ${bitcode}
          ${CMAKE_CURRENT_SOURCE_DIR}/OperationBitcode.cpp
  DEPFILE ${bitcode}.d
  VERBATIM)
add_library(wastePtxOperations OBJECT EmbeddedBitcode.cpp ${bitcode})
set_source_files_properties(EmbeddedBitcode.cpp PROPERTIES
  OBJECT_DEPENDS ${bitcode} COMPILE_DEFINITIONS WASTE_OPERATION_BITCODE="${bitcode}")

target_sources(wasteLower PRIVATE
  AsmJumps.cpp
  AsmStatements.cpp
  Finish.cpp
  ModuleTranslator.cpp
  OperationLibrary.cpp
  RecoverPointers.cpp
  StepTranslator.cpp
  $<TARGET_OBJECTS:wastePtxOperations>)
target_link_libraries(wasteLower PUBLIC wastePtx)
