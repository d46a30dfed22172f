// A device module is cut into parts (lower/Parts.h), which are kept as the image's bitcode, and its
// kernels are compiled from those in batches, each on its own. What remains of the module describes
// the image. The cuts and all choices follow from sizes, so the result does not depend on time or
// on the number of threads.
#include "rewriter/pipeline/Lower.h"

#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/ir/Unset.h"
#include "rewriter/lower/Parts.h"
#include "rewriter/lower/Screening.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/pipeline/BatchCompiler.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace waste {
namespace {

/// A batch takes kernels until their estimated sizes add up to this. Smaller ones would spend more
/// of their time on setting LLVM up and on the functions that they have in common.
constexpr uint64_t SizeOfBatch = 4'000;

/// Takes away two thirds of what Clang made, and shows how often loops turn.
void promoteScalars(Function &F) {
  SmallVector<AllocaInst *> Scalars;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && isAllocaPromotable(Local))
      Scalars.push_back(Local);
  if (!Scalars.empty() && !mayJumpBetweenStatements(F))
    promoteVariables(Scalars, /*FromStart=*/false);
}

struct Batch {
  size_t Part = 0;
  SmallVector<KernelPlan *> Optimized; ///< Those of its kernels that go through the shared passes.
  std::unique_ptr<BatchCompiler> Compiler;
  std::optional<Error> Problem;
  std::string Symbol;
  std::unique_ptr<Module> Code;
  std::string Object;
};

class ImageBuilder {
public:
  ImageBuilder(Module &Device, Target &Cpu, StringRef CpuName, const ImageOptions &Options)
      : Whole(Device, Cpu), CpuName(CpuName), Options(Options),
        MakesAll(Options.CompilesAhead || Whole.Options.Debug) {}

  Error build(StringRef ImageSymbol, LoweredImage &Result) {
    prepare();
    const std::vector<uint64_t> Sizes = estimateSizes(Whole.M, Whole.Kernels);
    makeBatches(Sizes);
    chooseKernels(Sizes);
    if (Error Problem = compileBatches())
      return Problem;

    for (KernelPlan &Plan : Plans) {
      if (Plan.CodeCount == 0)
        Plan.Remark.Text += "is left to its first launch, since this file has so much device "
                            "code; --compile-ahead would compile it now";
      Result.Remarks.push_back(Plan.Remark);
    }
    Whole.keepOnly(describeImage(), ImageSymbol).setVisibility(GlobalValue::HiddenVisibility);
    StripDebugInfo(Whole.M);
    for (Batch &Each : Batches) {
      if (Each.Code)
        absorb(Each);
      else if (!Each.Object.empty())
        Result.Objects.push_back(std::move(Each.Object));
    }
    return Error::success();
  }

private:
  /// Settles all that the parts must agree on.
  void prepare() {
    TimeTraceScope Timed("Prepare parts");
    normalize(Whole.M);
    numberFunctions(Whole.M);
    Variables = Whole.Variables.describe(Whole.Records);
    Whole.Variables.prepareForParts();
    for (Function &F : Whole.M) {
      if (!F.isDeclaration() && !Whole.Options.Debug)
        promoteScalars(F);
      if (std::optional<KernelInfo> Info = kernelInfo(F)) {
        Whole.Kernels.push_back(&F);
        Plans.push_back(
            {&F, F.getName().str(), messageAt(F, "kernel '" + Info->DisplayName + "' ")});
      }
    }
  }

  void makeBatches(ArrayRef<uint64_t> Sizes) {
    Stored.emplace(Whole.M);
    const uint64_t Enough = Whole.Options.Debug ? UINT64_MAX : SizeOfBatch;
    for (size_t First = 0, End = 0; First < Sizes.size(); First = End) {
      for (uint64_t Size = 0; End < Sizes.size() && Size < Enough; ++End)
        Size = SaturatingAdd(Size, Sizes[End]);
      BatchOfKernel.resize(End, Batches.size());
      Batches.emplace_back().Part = Stored->add(ArrayRef(Whole.Kernels).slice(First, End - First));
    }
    Stored->finish();
  }

  void chooseKernels(ArrayRef<uint64_t> Sizes) {
    const std::vector<bool> Chosen = chooseToOptimize(Sizes);
    std::optional<Screening> Screened;
    for (auto [Index, Plan] : enumerate(Plans)) {
      if (!MakesAll && (!Chosen[Index] || Options.IsForOtherCards)) {
        if (!Screened)
          Screened.emplace(Whole.M);
        if (std::optional<uint32_t> Most = Screened->sharedSizeIfFaultless(*Plan.Entry)) {
          Plan.StaticSharedSize = *Most;
          continue;
        }
      }
      Batches[BatchOfKernel[Index]].Optimized.push_back(&Plan);
    }
  }

  Error compileBatches() {
    for (Batch &Each : Batches)
      if (!Each.Optimized.empty())
        Busy.push_back(&Each);
    // Joining objects takes a linker, which one batch can do without.
    MakesObjects = Options.RunTasks && Busy.size() > 1;
    for (Batch *Each : Busy)
      Each->Compiler =
          std::make_unique<BatchCompiler>(Stored->part(Each->Part), Each->Optimized,
                                          cantFail(Target::create(CpuName, tripleOf(Whole.M))),
                                          MakesObjects ? nullptr : &Whole.M.getContext());

    // With no budget to bound their memory, batches must not wait for each other.
    forEachBusyBatch([&](Batch &Each) {
      if (Error Problem = Each.Compiler->optimize())
        Each.Problem = std::move(Problem);
      else if (MakesAll)
        finish(Each);
    });
    Error First = Error::success();
    for (Batch *Each : Busy)
      if (Each->Problem)
        consumeError(First ? std::move(*Each->Problem)
                           : std::exchange(First, std::move(*Each->Problem)));
    if (First || MakesAll)
      return First;
    limitVersions();
    forEachBusyBatch([&](Batch &Each) { finish(Each); });
    return Error::success();
  }

  void forEachBusyBatch(function_ref<void(Batch &)> Step) {
    auto Task = [&](size_t Index) { Step(*Busy[Index]); };
    if (MakesObjects)
      Options.RunTasks(Busy.size(), Task);
    else
      for_each(seq(Busy.size()), Task);
  }

  void limitVersions() {
    SmallVector<KernelPlan *> Optimized;
    SmallVector<KernelDemand> Demands;
    for (Batch *Each : Busy)
      for (KernelPlan *Plan : Each->Optimized) {
        Optimized.push_back(Plan);
        Demands.push_back(Plan->Demand);
      }
    const std::vector<unsigned> Chosen = chooseVersions(Demands, Demands.size() == Plans.size());
    for (auto [Plan, Versions] : zip(Optimized, Chosen))
      Plan->Versions = Versions;
  }

  void finish(Batch &Each) const {
    Each.Symbol = symbolFor(Each);
    if (MakesObjects)
      Each.Object = Each.Compiler->makeObject(Each.Symbol);
    else
      Each.Code = Each.Compiler->lower(Each.Symbol);
    Each.Compiler.reset();
  }

  /// It may meet those of other files in a link, so it stands for all that decides the code.
  std::string symbolFor(const Batch &Each) const {
    std::string Choices = utostr(abi::Version) + " " + utostr(Whole.Cpu.level());
    for (const KernelPlan *Plan : Each.Optimized)
      Choices += " " + Plan->Name + " " + utostr(Plan->Versions);
    BLAKE3 Hash;
    Hash.update(Stored->part(Each.Part));
    Hash.update(Choices);
    return "__waste_codes_" + toHex(Hash.final<16>(), /*LowerCase=*/true);
  }

  void absorb(Batch &Each) {
    if (Linker::linkModules(Whole.M, std::move(Each.Code)))
      report_fatal_error("cannot link the parts of an image");
    Whole.M.getNamedGlobal(Each.Symbol)->setLinkage(GlobalValue::PrivateLinkage);
  }

  Constant *codesOf(const KernelPlan &Plan, const Batch &Holder) {
    if (Plan.CodeCount == 0)
      return Whole.Records.null();
    IRBuilder<> B(Whole.M.getContext());
    return cast<Constant>(B.CreatePtrAdd(hiddenSymbol(Holder.Symbol),
                                         B.getInt64(Plan.FirstCode * sizeof(abi::Code))));
  }

  Constant *describeKernel(const KernelPlan &Plan, const Batch &Holder) {
    RecordBuilder &Records = Whole.Records;
    const KernelInfo Info = *kernelInfo(*Plan.Entry);
    SmallVector<Constant *> Parameters;
    uint32_t ParamsSize = 0;
    for (const abi::Parameter &Parameter : Info.Parameters) {
      Parameters.push_back(Records.record<abi::Parameter>(Parameter.Offset, Parameter.Size));
      ParamsSize = Parameter.Offset + Parameter.Size;
    }
    return Records.record<abi::Kernel>(
        Records.string(Plan.Name), Records.string(Info.DisplayName), Records.array(Parameters),
        codesOf(Plan, Holder), countOf(Parameters), Plan.CodeCount, ParamsSize, Info.MaxThreads,
        Plan.StaticSharedSize, Plan.LocalSize, Info.Cluster.X, Info.Cluster.Y, Info.Cluster.Z,
        Info.MaxClusterSize);
  }

  Constant *describeImage() {
    RecordBuilder &Records = Whole.Records;
    SmallVector<Constant *> Kernels;
    for (auto [Plan, Index] : zip(Plans, BatchOfKernel))
      Kernels.push_back(describeKernel(Plan, Batches[Index]));
    const std::string Bitcode = Stored->join();
    return Records.record<abi::Image>(
        abi::Version, Whole.Options.Architecture, countOf(Kernels), countOf(Variables),
        Records.array(Kernels), Records.array(Variables),
        Records.string(Whole.Options.Architectures), Records.string(Bitcode),
        uint64_t{Bitcode.size()}, uint32_t{Whole.Cpu.level()},
        Whole.Options.Served.empty() ? Records.null() : Records.string(Whole.Options.Served),
        Options.NextImage.empty() ? Records.null() : hiddenSymbol(Options.NextImage));
  }

  Constant *hiddenSymbol(StringRef Name) {
    auto *Symbol = cast<GlobalVariable>(
        Whole.M.getOrInsertGlobal(Name, Type::getInt8Ty(Whole.M.getContext())));
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    return Symbol;
  }

  Program Whole;
  const StringRef CpuName;
  const ImageOptions &Options;
  const bool MakesAll;
  bool MakesObjects = false;
  SmallVector<Constant *> Variables;
  std::optional<PartWriter> Stored;
  std::vector<KernelPlan> Plans;
  std::vector<size_t> BatchOfKernel;
  std::deque<Batch> Batches;
  std::vector<Batch *> Busy; ///< Those with kernels to optimize.
};

} // namespace

Expected<LoweredImage> lowerImage(std::unique_ptr<Module> Device, StringRef ImageSymbol,
                                  StringRef Cpu, const ImageOptions &Options) {
  Expected<std::unique_ptr<Target>> Chosen = Target::create(Cpu, tripleOf(*Device));
  if (!Chosen)
    return Chosen.takeError();
  LoweredImage Result;
  if (Error Problem = ImageBuilder(*Device, **Chosen, Cpu, Options).build(ImageSymbol, Result))
    return Problem;
  Result.Code = std::move(Device);
  return Result;
}

} // namespace waste
