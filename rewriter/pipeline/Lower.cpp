#include "rewriter/pipeline/Lower.h"

#include "rewriter/ir/SourcePlace.h"
#include "rewriter/pipeline/Engines.h"
#include "rewriter/pipeline/Passes.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace waste {
namespace {

SourceMessage remarkOn(const Function &Entry, const KernelInfo &Info, const KernelCodes &Codes) {
  SourceMessage Remark = messageAt(Entry);
  Remark.Text = "kernel '" + Info.DisplayName + "' ";
  if (!Codes.WhyScalar) {
    Remark.Text += "runs on vectorized warps";
    if (Codes.Flags & abi::LoopsOverWarps)
      Remark.Text += ", in loops";
    else if (Codes.Flags & (abi::HasBarriers | abi::Yields))
      Remark.Text += ", a fiber each";
    return Remark;
  }
  Remark.Text += "runs on a scalar fiber a thread: " + Codes.WhyScalar->Text;
  if (Codes.WhyScalar->Line)
    Remark.Text += " (line " + std::to_string(Codes.WhyScalar->Line) + ")";
  return Remark;
}

Constant *lowerDefault(Program &Whole, Function &Entry, std::vector<SourceMessage> &Remarks) {
  TimeTraceScope Timed("Kernel", [&] { return kernelInfo(Entry)->DisplayName; });
  KernelCopy Kernel(Whole, Entry);
  KernelCodes Codes = makeCodes(Kernel, defaultRowWidths(Kernel));
  const KernelInfo &Info = Kernel.info();
  Remarks.push_back(remarkOn(Entry, Info, Codes));

  RecordBuilder &Records = Whole.Records;
  SmallVector<Constant *> Parameters;
  for (const abi::Parameter &Parameter : Info.Parameters)
    Parameters.push_back(Records.record<abi::Parameter>(Parameter.Offset, Parameter.Size));
  return Records.record<abi::Kernel>(
      Records.string(Entry.getName()), Records.string(Info.DisplayName), Records.array(Parameters),
      Records.array(Codes.Descriptions), countOf(Parameters), countOf(Codes.Descriptions),
      Kernel.paramsSize(), Info.MaxThreads, Kernel.staticSharedSize(), Codes.LocalSize,
      Info.Cluster.X, Info.Cluster.Y, Info.Cluster.Z, Info.MaxClusterSize);
}

GlobalVariable *finishAs(Program &Whole, Constant *Description, StringRef Symbol) {
  auto *Root = new GlobalVariable(Whole.M, Description->getType(), true,
                                  GlobalValue::ExternalLinkage, Description, Symbol);
  Whole.keepOnly(*Root);
  runFinalPasses(Whole);
  TimeTraceScope Timed("Verify");
  if (verifyModule(Whole.M, &errs()))
    report_fatal_error("lowering made invalid IR");
  return Root;
}

} // namespace

Expected<LoweredImage> lowerImage(std::unique_ptr<Module> Device, StringRef ImageSymbol,
                                  StringRef Cpu) {
  Expected<std::unique_ptr<Target>> Chosen = Target::create(Cpu, Device->getTargetTriple());
  if (!Chosen)
    return Chosen.takeError();
  std::string Bitcode;
  raw_string_ostream BitcodeStream(Bitcode);
  WriteBitcodeToFile(*Device, BitcodeStream);

  Program Whole(*Device, **Chosen);
  if (Error Problem = runSharedPasses(Whole))
    return Problem;
  LoweredImage Result;
  SmallVector<Constant *> Kernels;
  for (Function *Entry : Whole.Kernels)
    Kernels.push_back(lowerDefault(Whole, *Entry, Result.Remarks));

  RecordBuilder &Records = Whole.Records;
  SmallVector<Constant *> Variables = Whole.Variables.describe(Records);
  Constant *Image = Records.record<abi::Image>(
      abi::Version, Whole.Options.Architecture, countOf(Kernels), countOf(Variables),
      Records.array(Kernels), Records.array(Variables), Records.string(Whole.Options.Architectures),
      Records.string(Bitcode), uint64_t{Bitcode.size()}, uint32_t{Whole.Cpu.level()});
  finishAs(Whole, Image, ImageSymbol)->setVisibility(GlobalValue::HiddenVisibility);
  Result.Code = std::move(Device);
  return Result;
}

Error lowerKernel(Module &Device, StringRef KernelName, abi::Variant Way, StringRef CodeSymbol,
                  Target &Cpu) {
  Program Whole(Device, Cpu, Way, KernelName);
  if (Error Problem = runSharedPasses(Whole))
    return Problem;
  if (Whole.Kernels.empty())
    return createStringError("its bitcode has no kernel named " + KernelName);
  KernelCopy Kernel(Whole, *Whole.Kernels.front());
  unsigned RowWidth = Way.RowWidth;
  KernelCodes Codes = makeCodes(Kernel, RowWidth ? ArrayRef(RowWidth) : ArrayRef<unsigned>());
  finishAs(Whole, Codes.Descriptions.front(), CodeSymbol);
  return Error::success();
}

} // namespace waste
