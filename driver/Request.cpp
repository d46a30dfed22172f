#include "driver/Request.h"

#include "driver/Architectures.h"
#include "driver/CommandLine.h"
#include "driver/HostCompiler.h"
#include "rewriter/job/CudaRelease.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

#include <boost/filesystem/operations.hpp>

#include <cstdlib>

using namespace llvm;
using namespace llvm::opt;
namespace fs = boost::filesystem;

namespace waste {
namespace {

Goal findGoal(const ArgList &Args) {
  if (Args.hasArg(OPT_M, OPT_MM))
    return Goal::Dependencies;
  if (Args.hasArg(OPT_preprocess))
    return Goal::Preprocessed;
  if (Args.hasArg(OPT_cuda))
    return Goal::PlainCpp;
  if (Args.hasArg(OPT_ptx, OPT_cubin, OPT_fatbin, OPT_ltoir))
    return Goal::ModuleFile;
  if (Args.hasArg(OPT_compile, OPT_device_c, OPT_device_w) || asksHostCompilerQuestion(Args))
    return Goal::Objects;
  if (Args.hasArg(OPT_lib))
    return Goal::Archive;
  return Args.hasArg(OPT_device_link) ? Goal::DeviceLink : Goal::Program;
}

std::string namedHostCompiler(const ArgList &Args) {
  return Args.getLastArgValue(OPT_host_compiler, std::getenv("NVCC_CCBIN")).str();
}

Expected<std::string> findHostCompiler(const ArgList &Args) {
  std::string Name = namedHostCompiler(Args);
  if (Name.empty())
    return "g++";
  if (boost::system::error_code Ignored; fs::is_directory(Name, Ignored))
    Name = (fs::path(Name) / "g++").string();
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path || !sys::fs::can_execute(*Path))
    return createStringError("cannot find the host compiler '" + Name + "'");
  return Name;
}

/// A cross compiler's name begins with its triple, as aarch64-linux-gnu-g++ does.
Triple tripleOf(const std::string &HostCompiler) {
  const Triple Own(sys::getProcessTriple()), Named(fs::path(HostCompiler).filename().string());
  const bool IsForeign = Named.getArch() != Triple::UnknownArch && Named.getArch() != Own.getArch();
  return IsForeign ? Triple(Named.getArchName() + "-unknown-linux-gnu") : Own;
}

bool isForLinkerOnly(StringRef Flag) {
  static const Regex Pattern("^-(Wl,|l|L|fuse-ld=|static|shared|rdynamic$|(no-)?pie$|s$)");
  return Pattern.match(Flag);
}

/// The flags in GCC's spelling that one value of an option stands for, in any language.
void addValueFlags(const ArgList &Args, unsigned Id, const std::string &Value, Words &Flags) {
  switch (Id) {
  case OPT_define:
    return Flags.push_back("-D" + Value);
  case OPT_undefine:
    return Flags.push_back("-U" + Value);
  case OPT_pre_include:
    return append_values(Flags, "-include", Value);
  case OPT_include_path:
  case OPT_system_include:
    if (holdsNvidiaHeaders(Value))
      return warn(Args, "ignoring '" + Value + "', which holds NVIDIA's headers");
    return append_values(Flags, Id == OPT_include_path ? "-I" : "-isystem", Value);
  case OPT_UNKNOWN:
    if (!Args.hasArg(OPT_forward_to_compiler, OPT_forward_to_both))
      return;
    [[fallthrough]];
  case OPT_compiler_options:
    if (!isForLinkerOnly(Value))
      Flags.push_back(Value);
    return;
  }
}

Words commonFlags(const ArgList &Args) {
  Words Flags;
  constexpr std::pair<OptionId, const char *> Switches[] = {
      {OPT_debug, "-g"},
      {OPT_profile, "-pg"},
      {OPT_coverage, "--coverage"},
      {OPT_shared, "-fPIC"},
      {OPT_disable_warnings, "-w"},
      {OPT_no_exceptions, "-fno-exceptions"},
      {OPT_Wno_deprecated, "-Wno-deprecated-declarations"}};
  for (auto [Id, Flag] : Switches)
    if (Args.hasArg(Id))
      Flags.emplace_back(Flag);
  for (const Arg *Given : Args)
    for (const char *Value : Given->getValues())
      addValueFlags(Args, Given->getOption().getID(), Value, Flags);
  if (Args.hasArg(OPT_optimize))
    Flags.push_back("-O" + utostr(std::min(numberOf(Args, OPT_optimize, 0), 3U)));
  if (is_contained(Args.getAllArgValues(OPT_Werror), "all-warnings"))
    Flags.emplace_back("-Werror");
  return Flags;
}

Words hostFlags(const ArgList &Args, const Toolkit &Kit, const Words &Common) {
  Words Flags = identityMacros();
  if (Args.getLastArgValue(OPT_default_stream) == "per-thread")
    Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  append_range(Flags, Common);
  append_values(Flags, "-isystem", Kit.Include);
  return Flags;
}

bool asksForCoverage(StringRef Flag) {
  return is_contained({"--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage"}, Flag);
}

Words cudaFlags(const ArgList &Args, const Words &Common) {
  Words Flags = cppFlags(Args);
  copy_if(Common, std::back_inserter(Flags), std::not_fn(asksForCoverage));
  if (Args.hasArg(OPT_Wreorder))
    Flags.emplace_back("-Wreorder");
  for (const std::string &Kind : Args.getAllArgValues(OPT_Werror))
    if (is_contained({"cross-execution-space-call", "deprecated-declarations", "reorder"}, Kind))
      Flags.push_back("-Werror=" + Kind);
  return Flags;
}

bool wantsRelocatableCode(const ArgList &Args) {
  const Arg *Last = Args.getLastArg(OPT_rdc, OPT_device_c, OPT_device_w);
  if (!Last)
    return Args.hasArg(OPT_ltoir);
  return Last->getOption().matches(OPT_device_c) || Last->containsValue("true");
}

/// nvcc checks this as it makes machine code, which it does neither for PTX nor in emulation.
unsigned maxSharedSize(const ArgList &Args, const Architecture &Chosen) {
  constexpr unsigned Usual = 48 << 10, ForOneCard = 227 << 10;
  if (Args.hasArg(OPT_device_emulation) || findGoal(Args) == Goal::ModuleFile)
    return 0;
  return Chosen.Variant == 'a' ? ForOneCard : Usual;
}

DeviceOptions deviceOptionsFor(const ArgList &Args, const std::set<Architecture> &Requested,
                               const Architecture &Chosen) {
  DeviceOptions Device;
  Device.Architecture = Chosen.Number;
  Device.Variant = Chosen.Variant;
  Words Targets, Served;
  if (Args.hasArg(OPT_arch, OPT_gencode))
    for (const Architecture &One : Requested) {
      Targets.push_back(One.text());
      if (One.Number == Chosen.Number && One.Variant == Chosen.Variant)
        Served.push_back(One.text());
    }
  Device.Architectures = join(Targets, ",");
  Device.Served = join(Served, ",");
  Device.Debug = Args.hasArg(OPT_device_debug) && !Args.hasArg(OPT_dopt);
  Device.FastMath = Args.hasArg(OPT_fast_math);
  Device.FlushDenormals = isTrue(Args, OPT_ftz, Device.FastMath);
  Device.MaxSharedSize = maxSharedSize(Args, Chosen);
  return Device;
}

CompileJob cudaJob(const ArgList &Args, const Toolkit &Kit, const Words &Common,
                   const std::set<Architecture> &Requested) {
  CompileJob Job;
  Job.ToolkitInclude = Kit.Include;
  Job.Triple = Kit.Triple;
  Job.CompilerArguments = cudaFlags(Args, Common);
  Job.Device = deviceOptionsFor(Args, Requested, chooseArchitecture(Requested));
  if (findGoal(Args) != Goal::ModuleFile)
    for (const Architecture &Other : architecturesOfOtherCards(Requested))
      Job.ForOtherCards.push_back(deviceOptionsFor(Args, Requested, Other));
  Job.Kernels.Cpu = Args.getLastArgValue(OPT_device_cpu, Job.Kernels.Cpu).str();
  Job.ContractMultiplyAdd = isTrue(Args, OPT_fmad, true);
  Job.QuickDivision = Job.Device.FastMath && !isTrue(Args, OPT_prec_div, false);
  Job.DeviceEmulation = Args.hasArg(OPT_device_emulation);
  Job.ExtendedLambda = Args.hasArg(OPT_extended_lambda);
  Job.RelaxedConstexpr = Args.hasArg(OPT_relaxed_constexpr);
  Job.Relocatable = wantsRelocatableCode(Args);
  Job.PerThreadStream = Args.getLastArgValue(OPT_default_stream) == "per-thread";
  Job.Kernels.CompilesAhead = Args.hasArg(OPT_compile_ahead);
  Job.Kernels.Remarks = Args.hasArg(OPT_remarks);
  Job.ShowsClang = fs::path(namedHostCompiler(Args)).filename().string().starts_with("clang");
  Job.DeviceByDefault = Args.hasArg(OPT_default_device) && findGoal(Args) == Goal::ModuleFile;
  return Job;
}

} // namespace

Words cppFlags(const ArgList &Args) {
  Words Flags;
  constexpr std::pair<OptionId, const char *> Options[] = {
      {OPT_std, "-std="},
      {OPT_template_depth, "-ftemplate-depth="},
      {OPT_template_backtrace, "-ftemplate-backtrace-limit="}};
  for (auto [Id, Flag] : Options)
    if (Args.hasArg(Id))
      Flags.push_back(Flag + Args.getLastArgValue(Id).str());
  return Flags;
}

Expected<Toolkit> toolkitFor(const ArgList &Args) {
  Expected<Toolkit> Kit = Toolkit::locate();
  if (!Kit)
    return Kit;
  if (Error Failure =
          Kit->aimAt(tripleOf(namedHostCompiler(Args)), findGoal(Args) == Goal::Program))
    return Failure;
  return Kit;
}

Expected<Request> understand(const ArgList &Args, const Toolkit &Kit) {
  Expected<std::set<Architecture>> Architectures = requestedArchitectures(Args);
  if (!Architectures)
    return Architectures.takeError();
  Expected<std::vector<Input>> Inputs = findInputs(Args);
  if (!Inputs)
    return Inputs.takeError();
  Expected<std::string> HostCompiler = findHostCompiler(Args);
  if (!HostCompiler)
    return HostCompiler.takeError();
  Words Common = commonFlags(Args);
  CompileJob Job = cudaJob(Args, Kit, Common, *Architectures);
  Job.Kernels.HostCompiler = *HostCompiler;
  if (is_contained(map_range(*Inputs, std::mem_fn(&Input::Kind)), InputKind::Cuda))
    Job.SystemFolders = systemFolders(*HostCompiler, Common, Kit.Root + "/lib64/clang/include");
  if (any_of(Common, asksForCoverage))
    Job.Coverage = coverageFor(*HostCompiler);
  return Request{Args,
                 Kit,
                 std::move(*Inputs),
                 findGoal(Args),
                 std::move(*HostCompiler),
                 hostFlags(Args, Kit, Common),
                 std::move(Job)};
}

} // namespace waste
