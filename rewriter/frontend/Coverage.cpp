// gcov reads two files: notes, with each function's flow graph and the lines of its blocks, and
// data, with a count for each arc. Clang's own instrumentation writes them in a form that today's
// gcov refuses, and needs a library that g++ does not link. So we write the form of the host
// compiler's GCC, and one gcov serves all files of a program.
//
// Each arc calls a host function that adds to its counter. Device code reaches it as it reaches
// host functions under -deviceemu. So the counters outlive cudaDeviceReset, every engine keeps
// them, and neither the checks nor the profile see them.
#include "rewriter/frontend/Coverage.h"

#include "rewriter/frontend/Editing.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral CountFunction = "wasteCountArc";
/// After the destructor that finishes the file's queued kernels.
constexpr int SavingPriority = 99;

enum Tag : uint32_t {
  NotesMagic = 0x67636e6f,
  DataMagic = 0x67636461,
  FunctionTag = 0x01000000,
  BlocksTag = 0x01410000,
  ArcsTag = 0x01430000,
  LinesTag = 0x01450000,
  CountsTag = 0x01a10000,
  SummaryTag = 0xa1000000,
};
constexpr uint32_t EntryBlock = 0, ExitBlock = 1, FirstBlock = 2;
constexpr uint32_t ArcOfException = 2;

/// GCC 12 began to give lengths in bytes, and not in words.
class GcovWriter {
public:
  explicit GcovWriter(const CoverageJob &Job) : Job(Job), Unit(Job.GccMajor >= 12 ? 1 : 4) {}

  void words(std::initializer_list<uint32_t> Values) {
    Bytes.append(reinterpret_cast<const char *>(Values.begin()), Values.size() * sizeof(uint32_t));
  }

  void string(StringRef Text) {
    uint32_t Size = alignTo(Text.size() + 1, Unit);
    words({Size / Unit});
    Bytes.append(Text).append(Size - Text.size(), '\0');
  }

  void header(Tag Magic, uint32_t Stamp) {
    words({Magic,
           ('A' + Job.GccMajor / 10) << 24 | ('0' + Job.GccMajor % 10) << 16 |
               ('0' + Job.GccMinor) << 8 | '*',
           Stamp});
    if (Unit == 1)
      words({0});
  }

  void record(Tag Kind, function_ref<void()> Fill) {
    words({Kind, 0});
    size_t Start = Bytes.size();
    Fill();
    uint32_t Length = (Bytes.size() - Start) / Unit;
    std::memcpy(&Bytes[Start - sizeof Length], &Length, sizeof Length);
  }

  std::string Bytes;

private:
  const CoverageJob &Job;
  uint32_t Unit;
};

std::string absolutePath(const Twine &Path, const Twine &Folder = "") {
  SmallString<128> Result;
  Path.toVector(Result);
  sys::fs::make_absolute(Folder, Result);
  // Without a current folder, the path stays relative.
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result);
  return Result.str().str();
}

std::string pathOf(const DIScope &Scope) {
  return absolutePath(Scope.getFilename(), Scope.getDirectory());
}

/// What Clang adds at a closing brace would make that line count once for each scope that ends.
bool leavesScope(const Instruction &I) {
  const Value *Slot = getLoadStorePointerOperand(&I);
  if (I.isTerminator() && !isa<ReturnInst>(I) && I.getPrevNode())
    return I.getDebugLoc() == I.getPrevNode()->getDebugLoc() && leavesScope(*I.getPrevNode());
  return I.isLifetimeStartOrEnd() || (Slot && Slot->getName() == "cleanup.dest.slot");
}

const DILocation *lineOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  return At && At->getLine() && !leavesScope(I) ? At : nullptr;
}

/// A call may never return, and the lines after it must not count then.
void endBlocksAfterCalls(Function &F) {
  SmallVector<Instruction *> Starts;
  for (BasicBlock &Block : F) {
    unsigned LineOfCall = 0;
    for (Instruction &I : Block)
      if (const DILocation *At = lineOf(I)) {
        if (LineOfCall && At->getLine() != LineOfCall && !isa<UnreachableInst>(I)) {
          Starts.push_back(&I);
          LineOfCall = 0;
        }
        if (auto *Call = dyn_cast<CallInst>(&I);
            Call && !isa<IntrinsicInst>(Call) && !Call->isMustTailCall())
          LineOfCall = At->getLine();
      }
  }
  for (Instruction *Start : Starts) {
    BasicBlock *Before = Start->getParent();
    Before->splitBasicBlock(Start);
    Before->getTerminator()->setDebugLoc({});
  }
}

/// To is null for the way out of the function.
struct Arc {
  BasicBlock *From, *To;
};

/// All the ways into a handler count as one, since no code can go on them.
SmallVector<Arc> arcsFrom(BasicBlock &Block) {
  SmallVector<Arc> Arcs;
  for (BasicBlock *To : successors(&Block))
    if (none_of(Arcs, [&](Arc Earlier) { return Earlier.To == To; }) &&
        (!To->isEHPad() || *pred_begin(To) == &Block))
      Arcs.push_back({&Block, To});
  if (Arcs.empty())
    Arcs.push_back({&Block, nullptr});
  return Arcs;
}

Instruction *placeOfCounter(Arc Way) {
  if (!Way.From)
    return &*Way.To->getFirstNonPHIOrDbgOrAlloca();
  Instruction *End = Way.From->getTerminator();
  // What does not return must be counted before it is called.
  if (!Way.To)
    return &*Way.From->getFirstNonPHIOrDbgOrAlloca();
  if (Way.From->getUniqueSuccessor())
    return End;
  BasicBlock *Own = Way.To;
  if (!Own->isEHPad() && !Own->getUniquePredecessor() && !isa<IndirectBrInst>(End))
    if (BasicBlock *Split = SplitCriticalEdge(
            Way.From, Own, CriticalEdgeSplittingOptions().setMergeIdenticalEdges()))
      Own = Split;
  return &*Own->getFirstInsertionPt();
}

class FlowGraph {
public:
  FlowGraph(Function &F, const CoverageJob &Job) : Out(Job), Source(*F.getSubprogram()) {
    for (BasicBlock &Block : F)
      Numbers.try_emplace(&Block, FirstBlock + Numbers.size());
    Out.record(BlocksTag, [&] { Out.words({FirstBlock + Numbers.size()}); });
    addArcs(EntryBlock, {{nullptr, &F.getEntryBlock()}});
    for (BasicBlock &Block : F)
      addArcs(Numbers[&Block], arcsFrom(Block));
    for (BasicBlock &Block : F)
      Out.record(LinesTag, [&] { addLines(Block); });
  }

  GcovWriter Out;
  SmallVector<Arc> Arcs;
  uint32_t LastLine = 0;

private:
  void addArcs(uint32_t From, ArrayRef<Arc> Ways) {
    Out.record(ArcsTag, [&] {
      Out.words({From});
      for (Arc Way : Ways)
        Out.words({Way.To ? Numbers[Way.To] : ExitBlock,
                   Way.To && Way.To->isEHPad() ? ArcOfException : 0});
    });
    append_range(Arcs, Ways);
  }

  void addLines(const BasicBlock &Block) {
    Out.words({Numbers[&Block]});
    const DIFile *File = nullptr;
    SmallDenseSet<uint32_t> Seen;
    auto Add = [&](const DIScope &Scope, uint32_t Line) {
      if (File != Scope.getFile()) {
        File = Scope.getFile();
        Out.words({0});
        Out.string(pathOf(Scope));
        Seen.clear();
      }
      if (Seen.insert(Line).second)
        Out.words({Line});
      if (File == Source.getFile())
        LastLine = std::max(LastLine, Line);
    };
    if (Block.isEntryBlock())
      Add(Source, Source.getLine());
    for (const Instruction &I : Block)
      if (const DILocation *At = lineOf(I))
        Add(*At->getScope(), At->getLine());
    Out.words({0, 0});
  }

  const DISubprogram &Source;
  DenseMap<const BasicBlock *, uint32_t> Numbers;
};

Function &declareCountFunction(Module &M) {
  LLVMContext &Context = M.getContext();
  auto &Count = *cast<Function>(
      M.getOrInsertFunction(CountFunction, Type::getVoidTy(Context), Type::getInt32Ty(Context))
          .getCallee());
  Count.setDoesNotThrow();
  return Count;
}

} // namespace

Function *Coverage::instrument(Function &F, const Declarations &Declared) {
  DISubprogram *Source = F.getSubprogram();
  if (F.isDeclarationForLinker() || !Source || !Source->getLine() || Source->isArtificial() ||
      !Declared.Functions.contains(F.getName()) || Declared.traitsOf(F).IsInSystemHeader)
    return nullptr;
  endBlocksAfterCalls(F);
  FlowGraph Graph(F, Job);
  std::string Key = F.getName().str() + Graph.Out.Bytes;
  auto [Entry, IsNew] = Known.try_emplace(Key, static_cast<uint32_t>(xxh3_64bits(Key)),
                                          CounterCount, Graph.Arcs.size());
  const Counted &Counters = Entry->second;
  if (IsNew) {
    Functions.push_back(Counters);
    CounterCount += Counters.CounterCount;
    GcovWriter Out(Job);
    Out.record(FunctionTag, [&] {
      Out.words({Counters.FirstCounter, Counters.Checksum, Counters.Checksum});
      Out.string(F.getName());
      Out.words({/*IsArtificial=*/0});
      Out.string(pathOf(*Source));
      Out.words({Source->getLine(), 1, Graph.LastLine, 1});
    });
    FunctionNotes += Out.Bytes + Graph.Out.Bytes;
  }

  Function &Count = declareCountFunction(*F.getParent());
  for (auto [Index, Way] : enumerate(Graph.Arcs)) {
    IRBuilder<> Builder(placeOfCounter(Way));
    Builder.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Source));
    Builder.CreateCall(&Count, Builder.getInt32(Counters.FirstCounter + Index));
  }
  return &Count;
}

uint32_t Coverage::stamp() const { return xxh3_64bits(FunctionNotes); }

std::string Coverage::notes() const {
  GcovWriter Out(Job);
  Out.header(NotesMagic, stamp());
  Out.string(absolutePath("."));
  Out.words({/*MarksUnexecutedBlocks=*/1});
  return Out.Bytes + FunctionNotes;
}

void Coverage::finish(Module &Host) const {
  GcovWriter Blank(Job);
  std::vector<uint32_t> Offsets;
  auto AddCounters = [&](Tag Kind, uint32_t Count) {
    Blank.record(Kind, [&] {
      for (uint32_t I = 0; I < Count; ++I) {
        Offsets.push_back(Blank.Bytes.size());
        Blank.words({0, 0});
      }
    });
  };
  Blank.header(DataMagic, stamp());
  AddCounters(SummaryTag, 1);
  for (const Counted &Each : Functions) {
    Blank.record(FunctionTag,
                 [&] { Blank.words({Each.FirstCounter, Each.Checksum, Each.Checksum}); });
    AddCounters(CountsTag, Each.CounterCount);
  }
  Blank.words({0});

  LLVMContext &Context = Host.getContext();
  auto Define = [&](Constant *Contents, bool IsConstant) {
    return new GlobalVariable(Host, Contents->getType(), IsConstant, GlobalValue::PrivateLinkage,
                              Contents);
  };
  IRBuilder<> Builder(Context);
  Value *Counters =
      Define(Constant::getNullValue(ArrayType::get(Builder.getInt64Ty(), CounterCount)), false);

  Function &Count = declareCountFunction(Host);
  makeInternal(Count);
  Builder.SetInsertPoint(BasicBlock::Create(Context, "entry", &Count));
  Builder.CreateAtomicRMW(AtomicRMWInst::Add,
                          Builder.CreateGEP(Builder.getInt64Ty(), Counters, Count.getArg(0)),
                          Builder.getInt64(1), MaybeAlign(), AtomicOrdering::Monotonic);
  Builder.CreateRetVoid();

  Function *Save = Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                                    GlobalValue::InternalLinkage, "__waste_save_coverage", Host);
  Builder.SetInsertPoint(BasicBlock::Create(Context, "entry", Save));
  Builder.CreateCall(&Count, Builder.getInt32(0));
  callByName(Builder, "__wasteSaveCoverage", Builder.getVoidTy(),
             {Builder.CreateGlobalString(absolutePath(Job.Stem + ".gcda")),
              Define(ConstantDataArray::getString(Context, Blank.Bytes, /*AddNull=*/false), true),
              Builder.getInt64(Blank.Bytes.size()), Counters,
              Define(ConstantDataArray::get(Context, Offsets), true),
              Builder.getInt64(CounterCount)});
  Builder.CreateRetVoid();
  appendToGlobalDtors(Host, Save, SavingPriority);
}

} // namespace waste
