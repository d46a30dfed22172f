// To C++, threadIdx is an object that can be copied or bound to a reference. Each function gets a
// local one, filled from the special registers, which the optimizer then takes apart.
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Steps.h"

#include "devrt/base/abi/KernelABI.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace waste {
namespace {

void localize(Function &F, StringRef Name, unsigned Components,
              function_ref<Value *(IRBuilderBase &, unsigned)> Component) {
  GlobalVariable *Builtin = F.getParent()->getNamedGlobal(Name);
  if (!Builtin || !Builtin->isDeclaration())
    return;
  convertUsersOfConstantsToInstructions(Builtin, &F);
  auto IsInF = [&](Use &U) {
    auto *User = dyn_cast<Instruction>(U.getUser());
    return User && User->getFunction() == &F;
  };
  if (none_of(Builtin->uses(), IsInF))
    return;

  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst *Local = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), Components));
  for (unsigned I = 0; I < Components; ++I)
    B.CreateStore(Component(B, I), B.CreateConstGEP1_32(B.getInt32Ty(), Local, I));
  Builtin->replaceUsesWithIf(Local, IsInF);
}

} // namespace

void lowerBuiltinVariables(Function &F) {
  constexpr std::pair<StringLiteral, SpecialRegister> Triples[] = {{"threadIdx", ThreadIdx},
                                                                   {"blockIdx", BlockIdx},
                                                                   {"blockDim", BlockDim},
                                                                   {"gridDim", GridDim}};
  for (const auto &Triple : Triples)
    localize(F, Triple.first, 3, [&](IRBuilderBase &B, unsigned I) {
      return createRegisterRead(B, Triple.second + I);
    });
  localize(F, "warpSize", 1, [](IRBuilderBase &B, unsigned) { return B.getInt32(abi::WarpSize); });
}

} // namespace waste
