#include "devrt/core/launch/KernelCode.h"

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/report/Log.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/PlugIn.h"
#include "devrt/engine/exec/Stacks.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/engine/interpreter/Decoded.h"
#include "devrt/ptx/Image.h"

#include <span>

using namespace waste::exec;

namespace waste::launch {
namespace {

bool wantsFibers() { return runOptions().WantedEngine == Engine::Fibers; }
bool wantsScalarCode() { return runOptions().WantedEngine == Engine::Scalar; }

} // namespace

const abi::Code *KernelCode::codeFor(abi::Dim3 BlockDim) {
  if (const ptx::Image *Source = ptx::Image::of(Image))
    return fromPtx(*Source, BlockDim);
  // An older image, or a kernel that was left to its first launch, has only bitcode to give.
  if (Kernel.CodeCount == 0)
    return fromJit(wantsScalarCode() ? 0 : bestRowWidth(BlockDim, /*ObservesWarps=*/true));
  const abi::Code &Default = Kernel.Codes[0];
  uint32_t RowWidth = 0;
  // The profile counts by warps, also where -G has made scalar code.
  if ((Default.RowWidth || runOptions().Profiles) && !wantsScalarCode())
    RowWidth = bestRowWidth(BlockDim, raisesEvents() || (Default.Flags & abi::ObservesWarps));
  if (raisesEvents())
    return fromJit(RowWidth);
  if (const abi::Code *Code = fromObject(RowWidth))
    return Code->Run ? Code : fromJit(RowWidth);
  // Part-filled rows of a wider code beat a stop to compile.
  if (RowWidth > 1 && !(Default.Flags & abi::ObservesWarps))
    if (const abi::Code *Code = fromObject(abi::WarpSize))
      return Code;
  return fromJit(RowWidth);
}

KernelCode::Sizes KernelCode::sizes() {
  if (Kernel.LocalSize != abi::Unmeasured)
    return {Kernel.StaticSharedSize, Kernel.LocalSize};
  std::call_once(Measuring, [&] {
    // If this fails, so does any launch, which says why.
    const auto Code = compileKernel(Image, Kernel, {.OnlyMeasures = true}).Root;
    Measured =
        Code ? Sizes{Code->Shared->Size, Code->FrameSize} : Sizes{Kernel.StaticSharedSize, 0};
  });
  return Measured;
}

const abi::Code *KernelCode::fromObject(uint32_t RowWidth) const {
  if (!abi::runsCodeOf(usableCpuLevel(), Image.CpuLevel))
    return nullptr;
  for (const abi::Code &Code : std::span(Kernel.Codes, Kernel.CodeCount))
    if (Code.RowWidth == RowWidth && !(wantsFibers() && (Code.Flags & abi::LoopsOverWarps)))
      return &Code;
  return nullptr;
}

const abi::Code *KernelCode::fromPtx(const ptx::Image &Source, abi::Dim3 BlockDim) {
  std::call_once(Decoding, [&] {
    runOnLargeStack([&] { Interpreted = interpreter::decode(*Source.programOf(Kernel), Problem); });
  });
  const RunOptions &Options = runOptions();
  if (!Interpreted || Options.WantedEngine == Engine::Interpreter || Options.TracesInstructions)
    return Interpreted.get();
  bool ObservesWarps = raisesEvents() || (Interpreted->Flags & abi::ObservesWarps);
  const abi::Code *Compiled =
      fromJit(wantsScalarCode() ? 0 : bestRowWidth(BlockDim, ObservesWarps));
  return Compiled ? Compiled : Interpreted.get();
}

const abi::Code *KernelCode::fromJit(uint32_t RowWidth) {
  if (const abi::Code *Code = JitCodes[RowWidth])
    return Code;
  std::scoped_lock Guard(JitLock);
  if (JitCodes[RowWidth] || JitFailed)
    return JitCodes[RowWidth];

  abi::Variant Way{static_cast<uint8_t>(RowWidth), raisesEvents(), wantsFibers(),
                   runOptions().Profiles};
  auto [Code, Why] = compileKernel(Image, Kernel, Way);
  JitFailed = !Code;
  if (Code)
    JitCodes[RowWidth] = JitCodeOwners.emplace_back(std::move(Code)).get();
  else if (!Interpreted)
    Problem = "it needs the JIT plug-in for these checks, this engine, CPU or block shape, or "
              "because it was built without --compile-ahead or by an older wastecc: " +
              Why;
  else if (hasPlugIn())
    report::printWarning(std::string("kernel '") + Kernel.DisplayName +
                         "' is interpreted, which is slower: " + Why);
  return JitCodes[RowWidth];
}

} // namespace waste::launch
