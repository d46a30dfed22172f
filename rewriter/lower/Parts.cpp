// abi::Image::Bitcode begins with an Extent for each kernel, and the parts follow.
#include "rewriter/lower/Parts.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace waste {
namespace {

/// Named metadata that tells a part from the whole module of an older image.
constexpr StringLiteral PartKey = "waste.part";

struct Extent {
  support::ulittle64_t Offset, Size;
};

using ConstantSet = SetVector<Constant *>;

void addIfConstant(Value *Operand, ConstantSet &Found) {
  if (isa_and_nonnull<Constant>(Operand) && !isa<ConstantData>(Operand))
    Found.insert(cast<Constant>(Operand));
}

/// PTX can name a variable or a function in its text.
void addNamedIn(StringRef Text, Module &M, ConstantSet &Found) {
  auto IsInName = [](char Next) { return isAlnum(Next) || Next == '_'; };
  while (!(Text = Text.drop_until(IsInName)).empty()) {
    addIfConstant(M.getNamedValue(Text.take_while(IsInName)), Found);
    Text = Text.drop_while(IsInName);
  }
}

/// In instructions, each of which takes about as much room as a word of data.
uint64_t storedSizeOf(const GlobalObject &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  if (!Variable)
    return isa<Function>(Symbol) ? cast<Function>(Symbol).getInstructionCount() : 0;
  if (!Variable->hasInitializer() ||
      !isa<ConstantAggregate, ConstantDataSequential>(Variable->getInitializer()))
    return 1;
  return Variable->getDataLayout().getTypeAllocSize(Variable->getValueType()) / sizeof(uint64_t);
}

void moveTo(Module &Owner, GlobalObject &Symbol) {
  Symbol.removeFromParent();
  if (auto *F = dyn_cast<Function>(&Symbol))
    Owner.getFunctionList().push_back(F);
  else
    Owner.insertGlobalVariable(cast<GlobalVariable>(&Symbol));
}

std::string bitcodeOf(const Module &Part) {
  SmallVector<char, 0> Bytes;
  BitcodeWriter Writer(Bytes);
  Writer.writeModule(Part);
  Writer.writeStrtab();
  return {Bytes.begin(), Bytes.end()};
}

} // namespace

Reach::Reach(Module &M) : M(M) {
  for (Function &F : M)
    if (!F.isDeclaration() && functionNumber(F))
      Numbered[F.getFunctionType()].push_back(&F);
}

SmallVector<Function *, 1> Reach::calleesOf(const CallBase &Call) const {
  if (Function *Callee = Call.getCalledFunction())
    return SmallVector<Function *, 1>(Callee->isDeclaration() ? 0 : 1, Callee);
  return Call.isInlineAsm() ? SmallVector<Function *, 1>()
                            : Numbered.lookup(Call.getFunctionType());
}

Reach::Symbols Reach::findMentions(GlobalObject &Holder) const {
  // Whoever loads a module learns of a failure when it reads the rest.
  consumeError(Holder.materialize());
  ConstantSet Found;
  for (Value *Operand : Holder.operands())
    addIfConstant(Operand, Found);
  if (auto *F = dyn_cast<Function>(&Holder))
    for (Instruction &I : instructions(F)) {
      for (Value *Operand : I.operands())
        addIfConstant(Operand, Found);
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->getCalledFunction())
        continue;
      if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
        addNamedIn(Asm->getAsmString(), M, Found);
      else
        addIfConstant(M.getNamedGlobal(FunctionAddressesName), Found);
      for (Function *Callee : calleesOf(*Call))
        Found.insert(Callee);
    }

  Symbols Result;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    if (auto *Symbol = dyn_cast<GlobalObject>(Found[Next]))
      Result.push_back(Symbol);
    else
      for (Value *Operand : Found[Next]->operands())
        addIfConstant(Operand, Found);
  }
  return Result;
}

SmallVector<GlobalObject *> Reach::from(ArrayRef<Function *> Roots) {
  SetVector<GlobalObject *> Found(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    auto [Known, IsNew] = Mentions.try_emplace(Found[Next]);
    if (IsNew)
      Known->second = findMentions(*Found[Next]);
    Found.insert(Known->second.begin(), Known->second.end());
  }
  return Found.takeVector();
}

PartWriter::PartWriter(Module &M) : M(M), Reached(M) {
  for (const GlobalObject &Symbol : M.global_objects())
    Known.try_emplace(&Symbol, Measures{Known.size(), storedSizeOf(Symbol)});
}

size_t PartWriter::add(ArrayRef<Function *> Kernels) {
  const SmallVector<GlobalObject *> Symbols = Reached.from(Kernels);
  uint64_t Size = 0, Added = 0;
  for (GlobalObject *Symbol : Symbols) {
    Size += Known[Symbol].Size;
    Added += Open.contains(Symbol) ? 0 : Known[Symbol].Size;
  }
  // A part is at most half again as large as what any of its users needs.
  if (OpenSize + Added > std::min(LeastReach, Size) * 3 / 2) {
    finish();
    Added = Size;
  }
  Open.insert(Symbols.begin(), Symbols.end());
  OpenSize += Added;
  LeastReach = std::min(LeastReach, Size);
  PartOfKernel.resize(PartOfKernel.size() + Kernels.size(), Parts.size());
  return Parts.size();
}

void PartWriter::finish() {
  if (!Open.empty())
    Parts.push_back(write(Open.takeVector()));
  OpenSize = 0;
  LeastReach = UINT64_MAX;
}

std::string PartWriter::write(SmallVector<GlobalObject *> Symbols) {
  TimeTraceScope Timed("Write part");
  // A debugger shows variables that the code does not use, and its metadata can refer to anything.
  if (deviceOptions(M).Debug) {
    M.getOrInsertNamedMetadata(PartKey);
    return bitcodeOf(M);
  }
  Module Part(M.getModuleIdentifier(), M.getContext());
  Part.setSourceFileName(M.getSourceFileName());
  Part.setTargetTriple(M.getTargetTriple());
  Part.setDataLayout(M.getDataLayout());
  copyDebugFormat(Part, M);
  Part.getOrInsertNamedMetadata(PartKey);
  for (NamedMDNode &List : M.named_metadata())
    for (MDNode *Each : List.operands())
      Part.getOrInsertNamedMetadata(List.getName())->addOperand(Each);

  // The part only borrows its symbols, which is far quicker than copying them.
  sort(Symbols, [&](auto *A, auto *B) { return Known[A].Position < Known[B].Position; });
  for (GlobalObject *Symbol : Symbols)
    moveTo(Part, *Symbol);
  std::string Bitcode = bitcodeOf(Part);
  for (GlobalObject *Symbol : Symbols)
    moveTo(M, *Symbol);
  return Bitcode;
}

std::string PartWriter::join() const {
  std::string Whole(PartOfKernel.size() * sizeof(Extent), '\0');
  SmallVector<Extent> Extents(Parts.size());
  for (auto [Place, Part] : zip(Extents, Parts)) {
    Place.Offset = Whole.size();
    Place.Size = Part.size();
    Whole += Part;
  }
  for (auto [Kernel, Part] : enumerate(PartOfKernel))
    std::memcpy(&Whole[Kernel * sizeof(Extent)], &Extents[Part], sizeof(Extent));
  return Whole;
}

StringRef partOf(const abi::Image &Image, const abi::Kernel &Kernel) {
  StringRef Whole(Image.Bitcode, Image.BitcodeSize);
  if (Whole.empty() || isRawBitcode(Whole.bytes_begin(), Whole.bytes_end()))
    return Whole;
  const Extent &Place = reinterpret_cast<const Extent *>(Whole.data())[&Kernel - Image.Kernels];
  return Whole.substr(Place.Offset, Place.Size);
}

Expected<std::unique_ptr<Module>> loadKernels(StringRef Part, ArrayRef<StringRef> Names,
                                              LLVMContext &Context) {
  TimeTraceScope Timed("Load part");
  Expected<std::unique_ptr<Module>> Loaded = getLazyBitcodeModule({Part, ""}, Context);
  if (!Loaded)
    return Loaded;
  Module &M = **Loaded;
  // In a whole module, a function's number depends on all the code.
  if (M.getNamedMetadata(PartKey)) {
    SmallVector<Function *> Kernels;
    for (StringRef Name : Names)
      if (Function *Kernel = M.getFunction(Name))
        Kernels.push_back(Kernel);
    SmallVector<GlobalObject *> Reached = Reach(M).from(Kernels);
    SmallPtrSet<GlobalObject *, 32> Needed(Reached.begin(), Reached.end());
    for (Function &F : M)
      if (!F.isDeclaration() && !Needed.contains(&F))
        F.deleteBody();
  }
  if (Error Failure = M.materializeAll())
    return Failure;
  return Loaded;
}

} // namespace waste
