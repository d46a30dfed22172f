// Clang makes an `asm` statement a call whose results are the outputs and whose arguments are the
// inputs. The text names them `$0`, `$1` and so on, outputs first:
//
//   asm("add.u32 %0, %0, %1;" : "+r"(x) : "r"(y))    =>    x = asm "add.u32 $0, $0, $1;",
//   "=r,r,0"(y, x)
//
// where the constraint `0` gives the output its first value.
#include "devrt/ptx/InlineStatements.h"
#include "rewriter/ir/Denormals.h"
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ptx/AsmJumps.h"
#include "rewriter/ptx/StepTranslator.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace waste {
namespace {

struct AsmOperand {
  Type *Passed = nullptr;
  Value *Input = nullptr;
  Use *Argument = nullptr; ///< If it is only an input, in a register.
  std::optional<unsigned> SameAs;
  bool IsImmediate = false;
};

/// Nothing if there is one that PTX cannot have.
std::optional<std::vector<AsmOperand>> operandsOf(CallInst &Call) {
  std::vector<AsmOperand> Operands;
  unsigned NextInput = 0;
  for (const auto &Constraint : cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
    if (Constraint.Type == InlineAsm::isClobber)
      continue;
    if (Constraint.isIndirect || Constraint.Type == InlineAsm::isLabel)
      return std::nullopt;
    AsmOperand Each;
    if (Constraint.Type == InlineAsm::isOutput) {
      auto *Several = dyn_cast<StructType>(Call.getType());
      Each.Passed = Several ? Several->getElementType(Operands.size()) : Call.getType();
    } else {
      Each.Input = Call.getArgOperand(NextInput++);
      Each.Passed = Each.Input->getType();
      StringRef Code = Constraint.Codes.front();
      Each.IsImmediate = (Code == "n" || Code == "i") && isa<ConstantInt>(Each.Input);
      if (unsigned Output = 0; !Code.getAsInteger(10, Output)) {
        Operands[Output].Input = Each.Input;
        Each.SameAs = Output;
      } else if (!Each.IsImmediate) {
        Each.Argument = &Call.getArgOperandUse(NextInput - 1);
      }
    }
    Operands.push_back(Each);
  }
  return Operands;
}

/// Undoes LLVM's escapes, and writes out immediate operands.
std::string textOf(const CallInst &Call, ArrayRef<AsmOperand> Operands) {
  StringRef Rest = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  std::string Text;
  while (!Rest.empty()) {
    unsigned Number = 0;
    if (!Rest.consume_front("$") || Rest.empty()) {
      Text += Rest.take_front();
      Rest = Rest.substr(1);
    } else if (Rest.consume_front("{:uid}")) {
      Text += '0';
    } else if (Rest.consume_front("{")) {
      // Clang took a register such as `%r1` for operand 1 with the modifier r.
      auto [Digits, Letter] = Rest.take_until([](char Next) { return Next == '}'; }).split(':');
      Text += ("%" + Letter + Digits).str();
      Rest = Rest.split('}').second;
    } else if (size_t Escape = StringRef("$(|)").find(Rest[0]); Escape != StringRef::npos) {
      Text += "${|}"[Escape];
      Rest = Rest.drop_front();
    } else if (Rest.consumeInteger(10, Number) || Number >= Operands.size()) {
      Text += '$';
    } else if (const AsmOperand &Named = Operands[Number]; Named.IsImmediate) {
      auto *Immediate = cast<ConstantInt>(Named.Input);
      Text += std::to_string(Immediate->getBitWidth() == 1 ? Immediate->isOne()
                                                           : Immediate->getSExtValue());
    } else {
      Text += "$" + std::to_string(Named.SameAs.value_or(Number));
    }
  }
  return Text;
}

std::optional<ptx::Space> spaceOfVariable(const Module &M, StringRef Name) {
  const GlobalVariable *Variable = M.getNamedGlobal(Name);
  std::optional<SymbolInfo> Info = Variable ? symbolInfo(*Variable) : std::nullopt;
  if (!Info)
    return std::nullopt;
  return Info->Space == SymbolSpace::Shared ? ptx::Space::Shared : ptx::Space::Global;
}

/// BitsOf may return null, for an output that has no value.
void giveOutputs(IRBuilderBase &B, CallInst &Call, function_ref<Value *(unsigned)> BitsOf) {
  auto Output = [&](unsigned Number, Type *Passed) -> Value * {
    Value *Bits = BitsOf(Number);
    return Bits ? castBits(B, Bits, Passed) : Constant::getNullValue(Passed);
  };
  if (auto *Several = dyn_cast<StructType>(Call.getType())) {
    Value *All = PoisonValue::get(Several);
    for (unsigned I = 0; I < Several->getNumElements(); ++I)
      All = B.CreateInsertValue(All, Output(I, Several->getElementType(I)), I);
    Call.replaceAllUsesWith(All);
  } else if (!Call.getType()->isVoidTy()) {
    Call.replaceAllUsesWith(Output(0, Call.getType()));
  }
}

/// A statement with no text is the usual way to write a compiler barrier. That part of it stays.
void dropOperands(CallInst &Call) {
  const std::optional<std::vector<AsmOperand>> Operands = operandsOf(Call);
  if (!Operands || Operands->empty())
    return;
  IRBuilder<> B(&Call);
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "", "~{memory}", true));
  giveOutputs(B, Call, [&](unsigned Number) { return (*Operands)[Number].Input; });
  Call.eraseFromParent();
}

class AsmExpander {
public:
  explicit AsmExpander(Module &M)
      : M(M), Binding(M, Whole),
        Statements(Whole, [&M](std::string_view Name) { return spaceOfVariable(M, Name); }) {}

  void run(const MapVector<Function *, SmallVector<CallInst *>> &Calls) {
    for (const auto &[Host, InHost] : Calls)
      for (CallInst *Call : InHost)
        Statements.preview(textOf(*Call, {}));
    for (const auto &[Host, InHost] : Calls) {
      Slots.clear();
      std::vector<AsmJumps::Statement> Texts;
      for (CallInst *Call : InHost)
        Texts.push_back(
            {Call, textOf(*Call, operandsOf(*Call).value_or(std::vector<AsmOperand>()))});
      AsmJumps Jumps(Texts);
      Following.clear();
      for (auto [Earlier, Later] : zip(InHost, drop_begin(InHost)))
        if (Earlier->getParent() == Later->getParent())
          Following[Earlier] = Later;
      // Each statement splits its block, which moves the rest. From the last on, that is short.
      for (CallInst *Call : reverse(InHost))
        Call->getParent()->splitBasicBlock(Call);
      for (const AsmJumps::Statement &Each : Texts)
        expand(*Each.Call, Each.Text, Jumps);
      Jumps.finish();
      DominatorTree Dominators(*Host);
      PromoteMemToReg(Slots, Dominators);
    }
    linkOperations();
  }

private:
  /// An instruction says for itself whether it flushes, except in a module where no function does.
  void linkOperations() {
    SmallPtrSet<const Function *, 32> Own;
    bool AnySays = false;
    for (const Function &F : M)
      if (!F.isDeclaration()) {
        Own.insert(&F);
        AnySays |= flushes(F).has_value();
      }
    Binding.Operations.link();
    for (Function &F : M)
      if (AnySays && !F.isDeclaration() && !Own.contains(&F))
        setFlushes(F, false);
  }

  void expand(CallInst &Call, const std::string &Text, AsmJumps &Jumps) {
    auto Refuse = [&](StringRef Why) {
      Call.addFnAttr(Attribute::get(M.getContext(), PtxProblemAttribute, Why));
    };
    std::optional<std::vector<AsmOperand>> Operands = operandsOf(Call);
    if (!Operands)
      return Refuse("its operands must be registers or constants");
    std::vector<unsigned> Widths;
    for (const AsmOperand &Each : *Operands)
      Widths.push_back(std::max<unsigned>(8, M.getDataLayout().getTypeSizeInBits(Each.Passed)));
    AsmJumps::Ends &Own = Jumps.endsOf(Call);
    ptx::Function Expanded = Statements.expand(Text, Widths, Own.Exits, Own.Entries);
    if (Expanded.Flaw)
      return Refuse(Expanded.Flaw->Text);
    replace(Call, Expanded, *Operands, Jumps);
  }

  void replace(CallInst &Call, const ptx::Function &Expanded, ArrayRef<AsmOperand> Operands,
               AsmJumps &Jumps) {
    IRBuilder<> B(&Call);
    BasicBlock *Before = Call.getParent(), *After = Before->splitBasicBlock(&Call);
    Before->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Before);

    StepTranslator Translator(B, Binding, Expanded);
    std::vector<std::optional<ptx::Register>> Registers(Operands.size());
    for (const ptx::OuterRegister &Outer : Expanded.Outer) {
      StringRef Name = Outer.Name;
      if (unsigned Number = 0;
          Name.consume_front("$") && !Name.getAsInteger(10, Number) && Number < Operands.size()) {
        Registers[Number] = Outer.Inner;
        if (Operands[Number].Input)
          Translator.write(Outer.Inner, Operands[Number].Input);
      } else {
        unsigned Bits = Expanded.Registers[Outer.Inner].Bits;
        std::string Symbol = (LastingRegisterPrefix + Outer.Name + "." + Twine(Bits)).str();
        Translator.bind(Outer.Inner, M.getOrInsertGlobal(Symbol, B.getIntNTy(Bits)));
      }
    }
    Jumps.enter(Jumps.endsOf(Call), Translator, B);
    for (const ptx::Step &Each : Expanded.Steps)
      Translator.translate(Each);
    Jumps.leave(Jumps.endsOf(Call), Translator, B);

    for (auto [Each, Id] : zip(Operands, Registers))
      if (Each.Argument && Id && isWritten(Expanded, *Id))
        passOn(Call, *Each.Input, castBits(B, Translator.read(*Id), Each.Passed));
    giveOutputs(B, Call, [&](unsigned Number) {
      return Registers[Number] ? Translator.read(*Registers[Number]) : Operands[Number].Input;
    });
    B.CreateBr(After);
    Call.eraseFromParent();
    append_range(Slots, Translator.Slots);
  }

  static bool isWritten(const ptx::Function &Expanded, ptx::Register Id) {
    return any_of(Expanded.Steps, [&](auto &Each) { return is_contained(Each.Results, Id); });
  }

  /// A statement must not write an input. But nvcc has one register for a value within a block, so
  /// the statements that follow see what it wrote, and there are libraries that count on it.
  void passOn(const CallInst &Writer, const Value &Old, Value *Written) const {
    for (CallInst *Next = Following.lookup(&Writer); Next; Next = Following.lookup(Next))
      for (const AsmOperand &Each : operandsOf(*Next).value_or(std::vector<AsmOperand>()))
        if (Each.Argument && Each.Input == &Old)
          Each.Argument->set(Written);
  }

  Module &M;
  DenseMap<const CallInst *, CallInst *> Following; ///< The next statement of the same block.
  ptx::Program Whole;
  ProgramBinding Binding;
  ptx::InlineStatements Statements;
  SmallVector<AllocaInst *> Slots;
};

} // namespace

void expandAsmStatements(Module &M) {
  MapVector<Function *, SmallVector<CallInst *>> Calls;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm()) {
        if (StringRef(cast<InlineAsm>(Call->getCalledOperand())->getAsmString()).trim().empty())
          dropOperands(*Call);
        else
          Calls[&F].push_back(Call);
      }
  if (!Calls.empty())
    AsmExpander(M).run(Calls);
}

} // namespace waste
