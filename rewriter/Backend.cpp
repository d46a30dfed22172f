#include "rewriter/Backend.h"

#include "rewriter/JoinObjects.h"
#include "rewriter/SanitizerSupport.h"
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/job/ClangRelease.h"
#include "rewriter/job/Workers.h"
#include "rewriter/target/Target.h"

#include "clang/Basic/TargetOptions.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace waste {
namespace {

/// Remarks and warnings, such as that a loop was not unrolled, would only puzzle a CUDA user.
class ErrorReporter : public DiagnosticHandler {
public:
  explicit ErrorReporter(Diagnostics &Diags) : Diags(Diags) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return true;
    std::string Text;
    raw_string_ostream Out(Text);
    DiagnosticPrinterRawOStream Printer(Out);
    Info.print(Printer);
    Diags.error(unplaced(StringRef(Text).rtrim()));
    return true;
  }

private:
  Diagnostics &Diags;
};

void runBackend(Module &Code, const clang::CompilerInvocation &Settings,
                std::unique_ptr<raw_pwrite_stream> Out, Diagnostics &Diags) {
  initializeCodeGenerators();
  runClangBackend(Code, Settings, *makeDiagnosticsEngine(forwardTo(Diags)), std::move(Out));
}

/// Gives functions the attributes that a parse at -O0 would have given them.
void markUnoptimized(Module &Host) {
  for (Function &Subject : Host) {
    if (Subject.isDeclaration() || Subject.hasFnAttribute(Attribute::AlwaysInline))
      continue;
    Subject.removeFnAttr(Attribute::OptimizeForSize);
    Subject.removeFnAttr(Attribute::MinSize);
    Subject.addFnAttr(Attribute::OptimizeNone);
    Subject.addFnAttr(Attribute::NoInline);
    Subject.addFnAttr("frame-pointer", "all");
  }
}

} // namespace

void reportThrough(LLVMContext &Context, Diagnostics &Diags) {
  Context.setDiagnosticHandler(std::make_unique<ErrorReporter>(Diags));
}

std::unique_ptr<Module> makeEmptyModule(const Invocation &Settings, LLVMContext &Context) {
  initializeCodeGenerators();
  const std::string &Triple = Settings->getTargetOpts().Triple;
  std::string Unused;
  std::unique_ptr<TargetMachine> Machine(
      TargetRegistry::lookupTarget(Triple, Unused)->createTargetMachine(Triple, "", "", {}, {}));
  auto Code = std::make_unique<Module>("device link", Context);
  Code->setTargetTriple(ModuleTriple(Triple));
  Code->setDataLayout(Machine->createDataLayout());
  return Code;
}

void optimizeHost(Module &Host, const Invocation &Settings, Diagnostics &Diags) {
  TimeTraceScope Timed("Optimize host");
  if (Settings->getCodeGenOpts().OptimizationLevel == 0)
    markUnoptimized(Host);
  runBackend(Host, *Settings, nullptr, Diags);
  addSanitizerSupport(Host, Settings->getLangOpts().Sanitize);
}

Expected<LoweredImage> lowerDevice(std::unique_ptr<Module> Device, StringRef ImageSymbol,
                                   const KernelJob &Job, bool AsOneModule, Diagnostics &Diags) {
  TimeTraceScope Timed("Lower device");
  ImageOptions Options;
  Options.CompilesAhead = Job.CompilesAhead;
  if (!AsOneModule)
    Options.RunTasks = std::bind_front(runTasks, Job.Threads);
  Expected<LoweredImage> Image = lowerImage(std::move(Device), ImageSymbol, Job.Cpu, Options);
  if (!Image) {
    if (Error Other = handleErrors(Image.takeError(),
                                   [&](const LoweringError &Fault) { Diags.error(Fault.Message); }))
      return Other;
    return LoweredImage();
  }
  if (Job.Remarks)
    for (const SourceMessage &Remark : Image->Remarks)
      Diags.report(Severity::Remark, Remark);
  return Image;
}

Expected<std::string> generateObject(Module &Code, std::vector<std::string> Kernels,
                                     const Invocation &Settings, const KernelJob &Job,
                                     Diagnostics &Diags) {
  TimeTraceScope Timed("Generate code");
  clang::CompilerInvocation CodeOnly(*Settings);
  CodeOnly.getCodeGenOpts().DisableLLVMPasses = true;
  CodeOnly.getCodeGenOpts().OptimizationLevel = 3;
  // Kernels fuse exactly what the lowering chose, whatever the host's options allow.
  CodeOnly.getLangOpts().setDefaultFPContractMode(clang::LangOptions::FPM_Off);
  SmallString<0> Object;
  runBackend(Code, CodeOnly, std::make_unique<raw_svector_ostream>(Object), Diags);
  if (Kernels.empty() || Diags.hasErrors())
    return Object.str().str();
  Kernels.emplace(Kernels.begin(), Object.str());
  return joinObjects(Job.HostCompiler, Kernels);
}

Error writeFile(StringRef Path, StringRef Contents) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Contents;
    return Error::success();
  });
}

} // namespace waste
