// The steps that every engine's code goes through, which pipeline/Passes.cpp puts in order.
#pragma once

#include "llvm/Support/Alignment.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class IRBuilderBase;
class MemIntrinsic;
class Module;
class Value;
} // namespace llvm

namespace waste {

class Program;
class Target;

/// Removes what Clang assumes of CPU code but does not hold for a thread among many: exceptions,
/// hidden copies of arguments, and promises about aliasing and dereferenceability.
void normalize(llvm::Module &M);

/// Replaces C library calls with intrinsics and runtime services.
void lowerLibraryCalls(llvm::Module &M);

/// Gives a whole module a variable for its function pointers to point into. It must be there before
/// the module's bitcode is kept, since the runtime places it with the other variables.
void reserveFunctionAddresses(llvm::Module &M);
constexpr llvm::StringLiteral FunctionAddressesName = "waste.functions";

/// Turns function pointers into places in that variable, whose offsets become the functions'
/// numbers.
void numberFunctions(llvm::Module &M);
/// 0 if it has none.
uint64_t functionNumber(const llvm::Function &F);

/// Numbers functions, unless that is done, and turns indirect calls into switches over them.
void lowerFunctionPointers(llvm::Module &M);

/// Defines shifts, divisions and float-to-integer conversions for all inputs, as the GPU does.
void defineArithmetic(llvm::Function &F, const Target &Cpu);

/// Inlines all that is neither recursive nor large and called from many places, and runs the passes
/// Tidy on each function. With no passes, it inlines only `always_inline` functions.
void inlineCalls(Program &Whole, llvm::StringRef Tidy);

/// Replaces threadIdx and its like with reads of special registers.
void lowerBuiltinVariables(llvm::Function &F);

/// Makes F tell the runtime of its memory accesses and of all that orders them.
void raiseEvents(Program &Whole, llvm::Function &F);

/// Removes the marks of block scope, which mean something only to raiseEvents.
void dropScopes(llvm::Function &F);

/// Needs the sums of products in registers.
void markUsesOfSums(llvm::Function &F);

/// Answers what it can of `__isShared` and its like, and makes the rest cheap to ask again.
void settleAddressSpaces(llvm::Function &F);

/// Fails if F uses something that no engine can run.
llvm::Error checkSupported(const llvm::Function &F);

/// Fails if the shared variables that Kernel uses take more than Limit bytes.
llvm::Error checkSharedSize(llvm::Function &Kernel, uint64_t Limit);

/// Fuses each multiply into the adds that use it, where both may be contracted.
void fuseMultiplyAdds(llvm::Function &F);

/// A float or a vector of them, with zeros of the same sign for its denormals.
llvm::Value *emitFlush(llvm::IRBuilderBase &B, llvm::Value *Real);

/// Makes single-precision operations treat denormals as zero.
void flushDenormals(llvm::Function &F);

/// Returns whether any of the functions flushes denormals. If so, hides each operation of the
/// others in a shield: a function that only flushDenormals may inline.
bool shieldFromFlushing(llvm::ArrayRef<llvm::Function *> Functions, bool FlushesByDefault);
bool isShield(const llvm::Function &F);

/// Takes `#pragma unroll` from the loops that are too wide to gain by it, and gives it to a few.
void limitUnrolling(llvm::Function &F);

/// The size of the loads and stores that Move will become.
llvm::Align wordOf(const llvm::MemIntrinsic &Move);

/// Turns memcpy, memmove and memset into loads and stores, which the engines can check.
void expandBlockMoves(llvm::Function &F);

/// Splits loads and stores of vectors and aggregates into their elements.
void splitAccesses(llvm::Function &F);

/// Writes each access to a shared, local or parameter object as `getelementptr i8 Object, Offset`.
void exposeOffsets(llvm::Function &F);

/// Puts a load before each atomic operation that may well change nothing. Addresses must be real.
void spareLocks(llvm::Function &F);

} // namespace waste
