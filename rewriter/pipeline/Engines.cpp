#include "rewriter/pipeline/Engines.h"

#include "rewriter/lower/ScalarCode.h"
#include "rewriter/pipeline/Passes.h"
#include "rewriter/vectorize/Legality.h"

using namespace llvm;

namespace waste {
namespace {

EngineCode makeGeneralCode(KernelCopy &Kernel, unsigned RowWidth) {
  KernelVersion Version(Kernel, Kernel.body(), RowWidth);
  runVersionPasses(Stage::Warps, Version);
  return Version.code();
}

EngineCode addInterior(KernelCopy &Kernel, const EngineCode &General) {
  const Program &Whole = Kernel.program();
  if (!runsWholeBlocks(General) || General.RowWidth == 1 || Whole.Way.RaisesEvents ||
      Whole.Way.FollowsValues || Whole.Way.KeepsFibers)
    return General;
  KernelVersion Version(Kernel, Kernel.body(), General.RowWidth);
  runVersionPasses(Stage::Interior, Version);
  if (!Version.interiorTest())
    return General;
  runVersionPasses(Stage::Warps, Version);
  return runsWholeBlocks(Version.code())
             ? chooseByBlock(*Version.interiorTest(), Version.code(), General, Whole.Cpu)
             : General;
}

} // namespace

KernelCodes makeCodes(KernelCopy &Kernel, ArrayRef<unsigned> RowWidths) {
  runKernelPasses(Kernel);
  KernelCodes Result;
  Result.LocalSize = Kernel.localSize();
  if (!RowWidths.empty())
    Result.WhyScalar = findObstacle(Kernel);

  SmallVector<EngineCode> Codes;
  if (RowWidths.empty() || Result.WhyScalar) {
    Codes.push_back(makeScalarCode(Kernel));
  } else {
    for (unsigned RowWidth : RowWidths)
      Codes.push_back(addInterior(Kernel, makeGeneralCode(Kernel, RowWidth)));
    makeScalarCallees(Kernel, Codes);
  }
  Result.Flags = Codes.front().Flags;
  for (const EngineCode &Code : Codes) {
    runCodePasses(Kernel.program(), *Code.Entry);
    Result.Descriptions.push_back(Kernel.describe(Code));
  }
  return Result;
}

} // namespace waste
