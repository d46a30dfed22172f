#include "rewriter/pipeline/BatchCompiler.h"

#include "rewriter/lower/Parts.h"
#include "rewriter/pipeline/Engines.h"
#include "rewriter/pipeline/Lower.h"
#include "rewriter/pipeline/Passes.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace waste {
namespace {

std::string describeEngine(const KernelCodes &Codes) {
  if (!Codes.WhyScalar) {
    std::string Text = "runs on vectorized warps";
    if (Codes.Flags & abi::LoopsOverWarps)
      Text += ", in loops";
    else if (Codes.Flags & (abi::HasBarriers | abi::Yields))
      Text += ", a fiber each";
    return Text;
  }
  std::string Text = "runs on a scalar fiber a thread: " + Codes.WhyScalar->Text;
  if (Codes.WhyScalar->Line)
    Text += " (line " + std::to_string(Codes.WhyScalar->Line) + ")";
  return Text;
}

/// An abi::Code that cannot run.
Constant *describeWithoutCode(RecordBuilder &Records, uint32_t RowWidth, uint32_t FrameSize = 0,
                              ArrayRef<Constant *> Shared = {}) {
  return Records.record<abi::Code>(Records.null(), Records.array(Shared), countOf(Shared), 0U,
                                   RowWidth, 0U, 0U, FrameSize, 0U);
}

SmallVector<Constant *> lowerDefault(KernelCopy &Kernel, KernelPlan &Plan) {
  TimeTraceScope Timed("Kernel", Kernel.info().DisplayName);
  const auto [Widths, Likely] = defaultRowWidths(Kernel);
  const size_t Made = std::min<size_t>(Plan.Versions, Widths.size());
  KernelCodes Codes = makeCodes(Kernel, ArrayRef(Widths).take_front(Made));
  Plan.LocalSize = Codes.LocalSize;
  Plan.Remark.Text += describeEngine(Codes);
  if (Codes.WhyScalar)
    return Codes.Descriptions;
  if (Made < Likely)
    Plan.Remark.Text += "; code for narrow blocks is left to its first launch";
  // Without these, a narrow block would make do with part-filled rows.
  for (unsigned Width : drop_begin(Widths, Made))
    if (Width != abi::WarpSize)
      Codes.Descriptions.push_back(describeWithoutCode(Kernel.program().Records, Width));
  return Codes.Descriptions;
}

uint32_t measureLocalSize(KernelCopy &Kernel) {
  runKernelPasses(Kernel);
  return Kernel.localSize();
}

/// The answer to abi::Variant::OnlyMeasures.
Constant *describeSizes(KernelCopy &Kernel) {
  RecordBuilder &Records = Kernel.program().Records;
  return describeWithoutCode(
      Records, 0, measureLocalSize(Kernel),
      Records.record<abi::SharedVariable>(Records.null(), 0U, Kernel.staticSharedSize()));
}

void finishAs(Program &Whole, Constant *Description, StringRef Symbol) {
  Whole.keepOnly(Description, Symbol);
  runFinalPasses(Whole);
  TimeTraceScope Timed("Verify");
  if (verifyModule(Whole.M, &errs()))
    report_fatal_error("lowering made invalid IR");
}

} // namespace

BatchCompiler::BatchCompiler(StringRef Part, ArrayRef<KernelPlan *> Plans,
                             std::unique_ptr<Target> Cpu, LLVMContext *Shared)
    : Part(Part), Plans(Plans), Own(Shared ? nullptr : std::make_unique<LLVMContext>()),
      Context(Shared ? *Shared : *Own), Cpu(std::move(Cpu)) {}

Error BatchCompiler::optimize() {
  TimeTraceScope Timed("Optimize batch", Plans.front()->Name);
  SmallVector<StringRef> Names;
  for (const KernelPlan *Plan : Plans)
    Names.push_back(Plan->Name);
  Code = cantFail(loadKernels(Part, Names, Context));
  if (Error Problem = runSharedPasses(Whole.emplace(*Code, *Cpu)))
    return Problem;
  for (KernelPlan *Plan : Plans) {
    const KernelCopy &Kernel = Kernels.emplace_back(*Whole, *Code->getFunction(Plan->Name));
    Plan->Demand = {costOfVersion(Kernel), defaultRowWidths(Kernel).Likely};
    Plan->StaticSharedSize = Kernel.staticSharedSize();
  }
  return Error::success();
}

std::unique_ptr<Module> BatchCompiler::lower(StringRef Symbol) {
  SmallVector<Constant *> Codes;
  for (auto [Kernel, Plan] : zip(Kernels, Plans)) {
    Plan->FirstCode = Codes.size();
    if (Plan->Versions == 0)
      Plan->LocalSize = measureLocalSize(Kernel);
    else
      append_range(Codes, lowerDefault(Kernel, *Plan));
    Plan->CodeCount = Codes.size() - Plan->FirstCode;
  }
  if (Codes.empty())
    return nullptr;
  finishAs(*Whole, ConstantStruct::getAnon(Codes), Symbol);
  return std::move(Code);
}

std::string BatchCompiler::makeObject(StringRef Symbol) {
  std::unique_ptr<Module> Lowered = lower(Symbol);
  if (!Lowered)
    return "";
  // Files that have the same code have the same name for it.
  GlobalVariable &Codes = *Lowered->getNamedGlobal(Symbol);
  Codes.setLinkage(GlobalValue::WeakAnyLinkage);
  Codes.setVisibility(GlobalValue::HiddenVisibility);
  TimeTraceScope Timed("Generate code", Plans.front()->Name);
  return cantFail(orc::SimpleCompiler(Cpu->machine())(*Lowered))->getBuffer().str();
}

Error lowerKernel(Module &Device, StringRef KernelName, abi::Variant Way, StringRef CodeSymbol,
                  Target &Cpu) {
  Program Whole(Device, Cpu, Way, KernelName);
  if (Error Problem = runSharedPasses(Whole))
    return Problem;
  if (Whole.Kernels.empty())
    return createStringError("its bitcode has no kernel named " + KernelName);
  KernelCopy Kernel(Whole, *Whole.Kernels.front());
  const unsigned RowWidth = Way.RowWidth;
  const ArrayRef<unsigned> Widths(&RowWidth, RowWidth ? 1 : 0);
  finishAs(Whole,
           Way.OnlyMeasures ? describeSizes(Kernel)
                            : makeCodes(Kernel, Widths).Descriptions.front(),
           CodeSymbol);
  return Error::success();
}

} // namespace waste
