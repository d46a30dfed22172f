// How generated code reaches the runtime: its services, and the fields of its running state.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <type_traits>

namespace waste {

template <class T> llvm::Type *irTypeOf(llvm::IRBuilderBase &B) {
  if constexpr (std::is_void_v<T>)
    return B.getVoidTy();
  else if constexpr (std::is_pointer_v<T>)
    return B.getPtrTy();
  else
    return B.getIntNTy(8 * sizeof(T));
}

template <class Signature> struct Service;
template <class Result, class... Parameters> struct Service<Result(Parameters...)> {
  static llvm::CallInst *call(llvm::IRBuilderBase &B, llvm::StringRef Name,
                              llvm::ArrayRef<llvm::Value *> Arguments) {
    llvm::SmallVector<llvm::Type *> Types{irTypeOf<Parameters>(B)...};
    llvm::FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
        Name, llvm::FunctionType::get(irTypeOf<Result>(B), Types, false));
    llvm::cast<llvm::Function>(Callee.getCallee())->setDoesNotThrow();
    return B.CreateCall(Callee, Arguments);
  }
};

/// Calls a service with the type that KernelABI.h declares.
#define WASTE_CALL(Builder, Name, ...) Service<decltype(Name)>::call(Builder, #Name, {__VA_ARGS__})

inline llvm::Value *fieldAddress(llvm::IRBuilderBase &B, llvm::Value *Record, size_t Offset) {
  return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Record, Offset);
}

inline llvm::LoadInst *loadField(llvm::IRBuilderBase &B, llvm::Type *Type, llvm::Value *Record,
                                 size_t Offset) {
  return B.CreateLoad(Type, fieldAddress(B, Record, Offset));
}

/// For a field that does not change while the generated function runs.
inline llvm::LoadInst *loadFixedField(llvm::IRBuilderBase &B, llvm::Type *Type, llvm::Value *Record,
                                      size_t Offset) {
  llvm::LoadInst *Load = loadField(B, Type, Record, Offset);
  Load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(B.getContext(), {}));
  return Load;
}

} // namespace waste
