// Finds the reads of which a GPU's compiler assumes more than the text says (abi::Promise).
//
// Our own code assumes none of that, so the race check has to tell where a GPU would go wrong.
#pragma once

#include "devrt/base/abi/KernelABI.h"

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace waste {

/// Keeps what `__restrict__` says of each kernel's parameters, before that is dropped.
void markRestrictedParameters(llvm::Module &M);
/// Comes before `__ldg` is inlined.
void markReadOnlyLoads(llvm::Module &M);
/// Comes afterwards, and gives the accesses their promises.
void findPromises(llvm::Module &M);

void setPromise(llvm::Instruction &Read, abi::Promise Made);
/// For one of the events that an instruction raises.
abi::Promise promiseOf(const llvm::Instruction &I, abi::Event Raised);

} // namespace waste
