#include "rewriter/ir/StructCopies.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

/// A type-based alias tag is the one mark that SROA hands down to the pieces.
MDNode *structCopyTag(LLVMContext &Context) {
  MDBuilder Builder(Context);
  MDNode *Type = Builder.createTBAAScalarTypeNode("struct copy", Builder.createTBAARoot("waste"));
  return Builder.createTBAAStructTagNode(Type, Type, 0);
}

} // namespace

void markStructCopies(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<MemTransferInst>(I))
        markAsStructCopy(I);
}

void markAsStructCopy(Instruction &I) {
  I.setMetadata(LLVMContext::MD_tbaa, structCopyTag(I.getContext()));
}

bool isStructCopy(const Instruction &I) {
  return I.getMetadata(LLVMContext::MD_tbaa) == structCopyTag(I.getContext());
}

} // namespace waste
