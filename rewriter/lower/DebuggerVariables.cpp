// These variables are global in the source, but where they are depends on the block that is
// running. So each function describes them as locals of its own, by expressions that start from a
// record in its frame. The thread's index is a copy, which stays right while the thread waits and
// others run.
#include "rewriter/lower/DebuggerVariables.h"

#include "rewriter/ir/RuntimeCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace waste {
namespace {

struct FrameRecord {
  abi::Block *Running;
  abi::Dim3 ThreadIdx;
  int32_t WarpSize;
};

struct Described {
  StringRef Name;
  DIType *Type;
  SmallVector<uint64_t> Location;
  const DIGlobalVariable *Source = nullptr; ///< Null for a built-in variable.
};

/// The address of what lies at Offset behind each pointer in turn.
SmallVector<uint64_t> follow(std::initializer_list<uint64_t> Offsets) {
  SmallVector<uint64_t> Steps;
  for (uint64_t Offset : Offsets)
    Steps.append({DW_OP_deref, DW_OP_plus_uconst, Offset});
  return Steps;
}

DIType *indexType(DIBuilder &Builder) {
  constexpr uint64_t Bits = 32;
  DIType *Part = Builder.createBasicType("unsigned int", Bits, DW_ATE_unsigned);
  SmallVector<Metadata *> Fields;
  for (StringRef Name : {"x", "y", "z"})
    Fields.push_back(Builder.createMemberType(nullptr, Name, nullptr, 0, Bits, 0,
                                              Bits * Fields.size(), DINode::FlagZero, Part));
  return Builder.createStructType(nullptr, "", nullptr, 0, Bits * Fields.size(), 0,
                                  DINode::FlagZero, nullptr, Builder.getOrCreateArray(Fields));
}

SmallVector<Described> variablesOf(const KernelCopy &Kernel, DIBuilder &Builder) {
  DIType *Index = indexType(Builder);
  SmallVector<Described> All = {
      {"threadIdx", Index, {DW_OP_plus_uconst, offsetof(FrameRecord, ThreadIdx)}},
      {"blockIdx", Index, follow({offsetof(abi::Block, BlockIdx)})},
      {"blockDim", Index, follow({offsetof(abi::Block, BlockDim)})},
      {"gridDim", Index, follow({offsetof(abi::Block, GridDim)})},
      {"warpSize",
       Builder.createBasicType("int", 32, DW_ATE_signed),
       {DW_OP_plus_uconst, offsetof(FrameRecord, WarpSize)}}};
  const Program &Whole = Kernel.program();
  for (const GlobalVariable &Variable : Whole.M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
    Variable.getDebugInfo(Descriptions);
    if (Descriptions.empty() || !symbolInfo(Variable))
      continue;
    const DIGlobalVariable *Source = Descriptions.front()->getVariable();
    if (const SharedSlot *Slot = Kernel.findSharedSlot(Variable))
      All.push_back({Source->getName(), Source->getType(),
                     follow({offsetof(abi::Block, Shared), Slot->Offset}), Source});
    else if (std::optional<unsigned> Number = Whole.Variables.indexOf(&Variable))
      All.push_back({Source->getName(), Source->getType(),
                     follow({offsetof(abi::Block, Variables), *Number * sizeof(uint64_t), 0}),
                     Source});
  }
  return All;
}

/// A kernel's functions are copies, so an owner is known by its name. Variables outside functions
/// are left out of other headers than their own, where the source can seldom name them.
bool isVisibleIn(const DIGlobalVariable &Variable, const DISubprogram &Function) {
  if (const auto *Scope = dyn_cast_or_null<DILocalScope>(Variable.getScope())) {
    const DISubprogram *Owner = Scope->getSubprogram();
    return Owner->getName() == Function.getName() && Owner->getLine() == Function.getLine() &&
           Owner->getLinkageName() == Function.getLinkageName();
  }
  return Variable.getFilename() == Function.getFilename() ||
         sys::path::filename(Function.getFilename()) ==
             sys::path::filename(Function.getUnit()->getFilename());
}

AllocaInst *addFrameRecord(Function &F) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  B.SetCurrentDebugLocation({});
  AllocaInst *Record = B.CreateAlloca(ArrayType::get(B.getInt64Ty(), sizeof(FrameRecord) / 8));
  B.SetInsertPointPastAllocas(&F);
  B.SetCurrentDebugLocation({});
  Value *Block = WASTE_CALL(B, __wasteBlock);
  B.CreateStore(Block, Record);
  for (size_t Part = 0; Part < sizeof(abi::Dim3); Part += sizeof(uint32_t))
    B.CreateStore(loadField(B, B.getInt32Ty(), Block, offsetof(abi::Block, ThreadIdx) + Part),
                  fieldAddress(B, Record, offsetof(FrameRecord, ThreadIdx) + Part));
  B.CreateStore(B.getInt32(abi::WarpSize),
                fieldAddress(B, Record, offsetof(FrameRecord, WarpSize)));
  return Record;
}

/// A large argument is passed as its address, in a register that the first call would reuse.
void spillArgumentAddresses(Function &F, DIBuilder &Builder) {
  IRBuilder<> B(F.getContext());
  for (Argument &Address : F.args())
    for (DbgVariableRecord *Declared : findDVRDeclares(&Address)) {
      B.SetInsertPointPastAllocas(&F);
      B.SetCurrentDebugLocation({});
      AllocaInst *Slot = B.CreateAlloca(B.getPtrTy());
      B.CreateStore(&Address, Slot);
      Builder.insertDeclare(
          Slot, Declared->getVariable(),
          DIExpression::prepend(Declared->getExpression(), DIExpression::DerefBefore),
          Declared->getDebugLoc(), Slot->getNextNode());
      Declared->eraseFromParent();
    }
}

} // namespace

void describeForDebugger(const KernelCopy &Kernel, Function &F) {
  DISubprogram *Own = F.getSubprogram();
  if (!Own || Own->getUnit()->getEmissionKind() != DICompileUnit::FullDebug)
    return;
  // The function itself and each inlined call, since gdb looks no further than the innermost.
  SetVector<std::pair<DISubprogram *, DILocation *>> Frames;
  DenseMap<const DISubprogram *, StringSet<>> Taken;
  for (Instruction &I : instructions(F)) {
    for (DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt())
      Frames.insert({At->getScope()->getSubprogram(), At->getInlinedAt()});
    for (DbgVariableRecord &Local : filterDbgVars(I.getDbgRecordRange()))
      if (const auto *Scope = dyn_cast<DISubprogram>(Local.getVariable()->getScope()))
        Taken[Scope].insert(Local.getVariable()->getName());
  }

  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false);
  SmallVector<Described> Variables = variablesOf(Kernel, Builder);
  // A function's own shared array hides a variable of the file.
  std::partition(Variables.begin(), Variables.end(), [](const Described &Each) {
    return Each.Source && isa_and_nonnull<DILocalScope>(Each.Source->getScope());
  });
  spillArgumentAddresses(F, Builder);
  AllocaInst *Record = addFrameRecord(F);
  for (auto [Scope, InlinedAt] : Frames) {
    StringSet<> Names = Taken.lookup(Scope);
    for (const Described &Each : Variables)
      if ((!Each.Source || isVisibleIn(*Each.Source, *Scope)) && Names.insert(Each.Name).second)
        Builder.insertDeclare(
            Record, Builder.createAutoVariable(Scope, Each.Name, nullptr, 0, Each.Type),
            Builder.createExpression(Each.Location),
            DILocation::get(F.getContext(), 0, 0, Scope, InlinedAt), Record->getNextNode());
  }
}

} // namespace waste
