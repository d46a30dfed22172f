#include "devrt/core/launch/KernelCode.h"

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/options/Options.h"
#include "devrt/core/launch/Progress.h"
#include "devrt/core/launch/Promotion.h"
#include "devrt/engine/exec/Definedness.h"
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

/// A profile's counts, the order for a seed and a debugger's breakpoints must not depend on how
/// much has run before.
bool interpretsFirst() {
  const RunOptions &Options = runOptions();
  return Options.WantedEngine == Engine::Auto && !Options.TracesInstructions && !Options.Profiles &&
         Options.Seed == 0 && !Options.IsDebugged;
}

/// Only a small kernel with barriers gains by that, and is cheap to compile again for other shapes.
bool gainsByShape(const interpreter::Kernel &Decoded) {
  constexpr size_t MostSteps = 2000;
  return (Decoded.Flags & abi::HasBarriers) &&
         Decoded.Source->Functions[0].Steps.size() <= MostSteps && !raisesEvents() &&
         !followsValues() && !wantsFibers() && !wantsScalarCode();
}

} // namespace

abi::Variant KernelCode::variantOf(uint32_t Slot) const {
  const abi::Dim3 Block = Slot == FirstShape ? FirstBlock : abi::Dim3{};
  return {.RowWidth = static_cast<uint8_t>(Slot == FirstShape ? rowWidthOfPtx(Block) : Slot),
          .RaisesEvents = raisesEvents(),
          .KeepsFibers = wantsFibers(),
          .RaisesBranches = runOptions().Profiles,
          .FollowsValues = followsValues(),
          .BlockX = static_cast<uint16_t>(Block.X),
          .BlockY = static_cast<uint16_t>(Block.Y),
          .BlockZ = static_cast<uint16_t>(Block.Z)};
}

const abi::Code *KernelCode::codeFor(abi::Dim3 BlockDim) {
  if (const ptx::Image *Source = ptx::Image::of(Image))
    return fromPtx(*Source, BlockDim);
  // An older image, or a kernel that was left to its first launch, has only bitcode to give.
  if (Kernel.CodeCount == 0)
    return fromBitcode(BlockDim);
  const abi::Code &Default = Kernel.Codes[0];
  uint32_t RowWidth = 0;
  // The profile counts by warps, also where -G has made scalar code.
  if ((Default.RowWidth || runOptions().Profiles) && !wantsScalarCode())
    RowWidth = bestRowWidth(BlockDim, raisesEvents() || (Default.Flags & abi::ObservesWarps));
  if (raisesEvents() || followsValues())
    return fromJit(RowWidth);
  if (const abi::Code *Code = fromObject(RowWidth)) {
    if (Code->Run)
      return Code;
    if (static const bool CanCompile = hasPlugIn(); CanCompile)
      return fromJit(RowWidth);
  }
  // Part-filled rows of a wider code beat a stop to compile.
  if (RowWidth > 1 && !(Default.Flags & abi::ObservesWarps))
    if (const abi::Code *Code = fromObject(abi::WarpSize); Code && Code->Run)
      return Code;
  return fromJit(RowWidth);
}

const abi::Code *KernelCode::fromBitcode(abi::Dim3 BlockDim) {
  if (wantsScalarCode())
    return fromJit(0);
  // Only its code says whether a kernel could tell that its rows are part-filled.
  const abi::Code *Code = fromJit(bestRowWidth(BlockDim, raisesEvents()));
  if (Code && (Code->Flags & abi::ObservesWarps))
    return fromJit(bestRowWidth(BlockDim, /*ObservesWarps=*/true));
  return Code;
}

KernelCode::Sizes KernelCode::sizes() {
  if (Kernel.LocalSize != abi::Unmeasured)
    return {Kernel.StaticSharedSize, Kernel.LocalSize};
  std::call_once(Measuring, [&] {
    // If this fails, so does any launch, which says why.
    const auto Code = compile({.OnlyMeasures = true}).Root;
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
    if (Interpreted && gainsByShape(*Interpreted))
      FirstBlock = BlockDim;
  });
  const RunOptions &Options = runOptions();
  if (!Interpreted || Options.WantedEngine == Engine::Interpreter || Options.TracesInstructions)
    return Interpreted.get();
  const abi::Code *Compiled = !interpretsFirst()               ? fromJit(slotOfPtx(BlockDim))
                              : Options.InterpretedBlocks == 0 ? promotionFor(BlockDim).compiled()
                                                               : nullptr;
  return Compiled ? Compiled : Interpreted.get();
}

uint32_t KernelCode::rowWidthOfPtx(abi::Dim3 BlockDim) const {
  bool ObservesWarps = raisesEvents() || (Interpreted->Flags & abi::ObservesWarps);
  return wantsScalarCode() ? 0 : bestRowWidth(BlockDim, ObservesWarps);
}

uint32_t KernelCode::slotOfPtx(abi::Dim3 BlockDim) const {
  const bool IsFirst =
      BlockDim.X == FirstBlock.X && BlockDim.Y == FirstBlock.Y && BlockDim.Z == FirstBlock.Z;
  return IsFirst ? FirstShape : rowWidthOfPtx(BlockDim);
}

Promotion &KernelCode::promotionFor(abi::Dim3 BlockDim) {
  const uint32_t Slot = slotOfPtx(BlockDim);
  if (Promotion *Known = Promotions[Slot])
    return *Known;
  std::scoped_lock Guard(JitLock);
  if (!Promotions[Slot]) {
    PromotionOwners.push_back(std::make_shared<Promotion>(ptx::Image::of(Image)->programOf(Kernel),
                                                          *Interpreted, variantOf(Slot)));
    Promotions[Slot] = PromotionOwners.back().get();
  }
  return *Promotions[Slot];
}

Promotion *KernelCode::promotionFrom(const abi::Code &Given, abi::Dim3 BlockDim) {
  if (&Given != Interpreted.get() || !interpretsFirst())
    return nullptr;
  Promotion &Found = promotionFor(BlockDim);
  return Found.hasFailed() ? nullptr : &Found;
}

void KernelCode::expect(abi::Dim3 Grid, abi::Dim3 BlockDim) {
  if (!Interpreted || !interpretsFirst())
    return;
  if (Promotion &Found = promotionFor(BlockDim); !Found.compiled())
    Found.QueuedThreads += uint64_t{Grid.X} * Grid.Y * Grid.Z * volumeOf(BlockDim);
}

abi::JitResult<abi::Code> KernelCode::compile(abi::Variant Way) {
  const ptx::Program *Ptx = Interpreted ? Interpreted->Source : nullptr;
  const std::string Digest =
      Ptx ? digestOf(Ptx->fingerprint())
          : BitcodeDigest.of({Image.Bitcode, Image.BitcodeSize}) + " " + Kernel.Name;
  const Progress Shown(Kernel.DisplayName);
  return compileKernel({&Image, &Kernel, Ptx, Way, jitSettings(Digest, Way)});
}

const abi::Code *KernelCode::fromJit(uint32_t Slot) {
  if (const abi::Code *Code = JitCodes[Slot])
    return Code;
  std::scoped_lock Guard(JitLock);
  if (JitCodes[Slot] || JitFailed)
    return JitCodes[Slot];

  auto [Code, Why] = compile(variantOf(Slot));
  JitFailed = !Code;
  if (Code)
    JitCodes[Slot] = JitCodeOwners.emplace_back(std::move(Code)).get();
  else if (!Interpreted)
    Problem = "it needs the JIT plug-in for these checks, this engine, CPU or block shape, or "
              "because it was built without --compile-ahead or by an older wastecc: " +
              Why;
  else
    warnOfInterpreting(*Interpreted->Source, Why);
  return JitCodes[Slot];
}

} // namespace waste::launch
