#include "rewriter/frontend/Editing.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace waste {
namespace {

const Instruction *firstUse(const Value &Subject) {
  const Instruction *Found = nullptr;
  // The list of uses has the newest first.
  for (const User *Next : Subject.users()) {
    if (const auto *Place = dyn_cast<Instruction>(Next))
      Found = Place;
    else if (!Found && !isa<GlobalValue>(Next))
      Found = firstUse(*Next);
  }
  return Found;
}

} // namespace

std::string sourceName(const GlobalValue &Symbol) {
  // What follows a dot is ours, such as a file's id.
  std::string Name = Symbol.getName().split('.').first.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()) || !Demangler.isFunction())
    return demangle(Name);
  std::unique_ptr<char, decltype(&std::free)> Short(Demangler.getFunctionName(nullptr, nullptr),
                                                    std::free);
  return Short.get();
}

std::string quotedName(const GlobalValue &Symbol) { return "'" + sourceName(Symbol) + "'"; }

SourceMessage messageAtUse(const Value &Subject, const Twine &Text) {
  const Instruction *Place = firstUse(Subject);
  return Place ? messageAt(*Place, Text) : unplaced(Text);
}

Value *callByName(IRBuilderBase &Builder, StringRef Name, Type *Result,
                  ArrayRef<Value *> Arguments) {
  auto Types = map_to_vector(Arguments, [](Value *Argument) { return Argument->getType(); });
  Module &Code = *Builder.GetInsertBlock()->getModule();
  return Builder.CreateCall(Code.getOrInsertFunction(Name, FunctionType::get(Result, Types, false)),
                            Arguments);
}

void makeDeclaration(Function &Subject) {
  Subject.deleteBody();
  Subject.setComdat(nullptr);
}

void makeInternal(GlobalObject &Symbol) {
  Symbol.setComdat(nullptr);
  if (!Symbol.hasLocalLinkage())
    Symbol.setLinkage(GlobalValue::InternalLinkage);
}

void eraseGlobal(Module &Code, StringRef Name) {
  if (GlobalVariable *Variable = Code.getNamedGlobal(Name))
    Variable->eraseFromParent();
}

void removeUnusedSymbols(Module &Code) {
  ModuleAnalysisManager Analyses;
  GlobalDCEPass().run(Code, Analyses);
}

void restorePlainCasts(Module &Code, bool EvenOfConstants) {
  for (Function &Conversion : Code) {
    bool IsSigned = Conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!IsSigned && Conversion.getIntrinsicID() != Intrinsic::fptoui_sat)
      continue;
    for (User *Use : make_early_inc_range(Conversion.users())) {
      auto *Call = cast<CallInst>(Use);
      Value *Operand = Call->getArgOperand(0);
      if (isa<Constant>(Operand) && !EvenOfConstants)
        continue;
      Instruction *Cast = CastInst::Create(IsSigned ? Instruction::FPToSI : Instruction::FPToUI,
                                           Operand, Call->getType(), "", Call->getIterator());
      Cast->setDebugLoc(Call->getDebugLoc());
      Call->replaceAllUsesWith(Cast);
      Call->eraseFromParent();
    }
  }
}

} // namespace waste
