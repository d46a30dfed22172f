// Carries abi::EventSite::SpareThreads from PTX to the event of a load.
#pragma once

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Metadata.h"

namespace waste {

constexpr llvm::StringLiteral SpareThreadsMark = "waste.spare_threads";

inline void setSpareThreads(llvm::Instruction &Load, uint16_t Bits) {
  llvm::LLVMContext &Context = Load.getContext();
  if (Bits != 0)
    Load.setMetadata(
        SpareThreadsMark,
        llvm::MDNode::get(Context, llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                       llvm::Type::getInt16Ty(Context), Bits))));
}

inline uint16_t spareThreadsOf(const llvm::Instruction &I) {
  const llvm::MDNode *Mark = I.getMetadata(SpareThreadsMark);
  return Mark ? llvm::mdconst::extract<llvm::ConstantInt>(Mark->getOperand(0))->getZExtValue() : 0;
}

} // namespace waste
