#include "devrt/exec/KernelReports.h"

#include "devrt/exec/KernelCode.h"

namespace waste::exec {
namespace {

std::string describe(abi::Dim3 Index) {
  return "(" + std::to_string(Index.X) + "," + std::to_string(Index.Y) + "," +
         std::to_string(Index.Z) + ")";
}

std::string inKernel(const Worker &Self) {
  return std::string(" in kernel '") + Self.grid().Work.Kernel->Kernel.DisplayName + "'";
}

std::string byThread(const Worker &Self) {
  return " by thread " + describe(Self.block().ThreadIdx) + " of block " +
         describe(Self.block().BlockIdx);
}

void reportStackOverflow(const Worker &Self) {
  report::submit({report::Kind::StackOverflow,
                  {},
                  "stack overflow" + inKernel(Self) + byThread(Self),
                  "",
                  {{{},
                    "if the recursion is meant to go this deep, raise cudaLimitStackSize with "
                    "cudaDeviceSetLimit"}},
                  true});
}

} // namespace

void reportFromKernel(const Worker &Self, const abi::Site &Site, KernelFinding Found) {
  report::submit({Found.What,
                  {Site.File, Site.Line, Site.Column},
                  Found.Subject + inKernel(Self),
                  Found.Action + byThread(Self),
                  std::move(Found.Notes),
                  Found.GpuReports});
}

void recoverFromStackOverflow(const void *FaultAddress) {
  Worker *Self = Worker::running();
  if (!Self || !Self->stacks().isGuard(FaultAddress))
    return;
  reportStackOverflow(*Self);
  Self->grid().fail(Outcome::IllegalAddress);
  Self->abandon();
}

} // namespace waste::exec
