#include "rewriter/Backend.h"

#include "rewriter/JoinObjects.h"
#include "rewriter/SanitizerSupport.h"
#include "rewriter/frontend/Editing.h"
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/job/ClangRelease.h"
#include "rewriter/job/Workers.h"
#include "rewriter/target/Target.h"

#include "clang/Basic/TargetOptions.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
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

Expected<LoweredImage> lowerDevice(std::vector<std::unique_ptr<Module>> Devices,
                                   StringRef ImageSymbol, const KernelJob &Job, bool AsOneModule,
                                   Diagnostics &Diags) {
  TimeTraceScope Timed("Lower device");
  ImageOptions Options;
  Options.CompilesAhead = Job.CompilesAhead;
  LoweredImage Whole;
  // Each image names the next, so the last comes first.
  for (size_t Index = Devices.size(); Index-- != 0;) {
    Options.IsForOtherCards = Index != 0;
    // The objects of two images could define the same kernels.
    if (!AsOneModule && Index == 0)
      Options.RunTasks = std::bind_front(runTasks, Job.Threads);
    const std::string Symbol = ImageSymbol.str() + (Index ? "_" + std::to_string(Index) : "");
    const unsigned Architecture = deviceOptions(*Devices[Index]).Architecture;
    Expected<LoweredImage> Image = lowerImage(std::move(Devices[Index]), Symbol, Job.Cpu, Options);
    if (!Image) {
      if (Error Other = handleErrors(Image.takeError(), [&](const LoweringError &Fault) {
            Index ? Diags.leaveOut(Architecture, Fault.Message) : Diags.error(Fault.Message);
          }))
        return Other;
      if (Index == 0)
        return LoweredImage();
      continue;
    }
    if (Whole.Code) {
      if (Linker::linkModules(*Image->Code, std::move(Whole.Code)))
        return LoweredImage();
      makeInternal(*Image->Code->getNamedGlobal(Options.NextImage));
    }
    Whole = std::move(*Image);
    Options.NextImage = Symbol;
  }
  if (Job.Remarks)
    for (const SourceMessage &Remark : Whole.Remarks)
      Diags.report(Severity::Remark, Remark);
  return Whole;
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
