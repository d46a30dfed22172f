add_library(wasteLower STATIC
  Access.cpp
  AddressSpaces.cpp
  Arithmetic.cpp
  BlockMoves.cpp
  BuiltinVariables.cpp
  CallOrder.cpp
  CheckSupported.cpp
  Contention.cpp
  Costs.cpp
  DebuggerVariables.cpp
  Events.cpp
  FloatAtomics.cpp
  FunctionPointers.cpp
  Inline.cpp
  InlineMath.cpp
  KernelCopy.cpp
  LibraryCalls.cpp
  MathCalls.cpp
  Normalize.cpp
  Offsets.cpp
  OwnElements.cpp
  Parts.cpp
  Pieces.cpp
  Products.cpp
  Program.cpp
  Records.cpp
  ScalarCode.cpp
  Screening.cpp
  ShadowMemory.cpp
  Shadows.cpp
  SparedLocks.cpp
  SumTickets.cpp
  UndefinedValues.cpp
  Unrolling.cpp
  Variables.cpp
  Waits.cpp)
target_link_libraries(wasteLower PUBLIC wasteIR)
target_precompile_headers(wasteLower PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/Analysis/ValueTracking.h> <llvm/Analysis/VectorUtils.h> <llvm/Analysis/LoopInfo.h>)
# ccache may give back a precompiled header from before its inputs were installed again.
target_compile_options(wasteLower PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
