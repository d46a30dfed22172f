// The steps of <<<...>>>.
#include "devrt/api/runtime/Entry.h"

#include "devrt/api/common/Kernels.h"

#include <array>
#include <utility>

using namespace waste;
using namespace waste::api;

namespace {

struct CallConfiguration {
  dim3 Grid, Block;
  size_t SharedSize;
  cudaStream_t Stream;
  const void *Caller;
};

/// A launch's arguments may launch kernels themselves, hence a stack. It is a ring, since an
/// argument that throws leaves an entry that nothing pops.
struct ConfigurationStack {
  std::array<CallConfiguration, 16> Entries;
  size_t Depth;
  report::CallSite PoppedCaller; ///< For the launch that follows the pop.
};
constinit thread_local ConfigurationStack Pushed{};

} // namespace

unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t SharedSize,
                                     cudaStream_t Stream) {
  ConfigurationStack &Stack = Pushed;
  Stack.Entries[Stack.Depth++ % Stack.Entries.size()] = {Grid, Block, SharedSize, Stream,
                                                         __builtin_return_address(0)};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *SharedSize, void *Stream) {
  ConfigurationStack &Stack = Pushed;
  if (Stack.Depth == 0)
    return runtime::finish(
        refuseLaunch(cudaErrorMissingConfiguration, "it is called without <<<...>>>"));
  const CallConfiguration &Top = Stack.Entries[--Stack.Depth % Stack.Entries.size()];
  *Grid = Top.Grid;
  *Block = Top.Block;
  *SharedSize = Top.SharedSize;
  *static_cast<cudaStream_t *>(Stream) = Top.Stream;
  Stack.PoppedCaller = report::CallSite::returningTo(Top.Caller);
  return cudaSuccess;
}

cudaError_t runtime::launchKernel(const void *HostStub, dim3 Grid, dim3 Block, void **Arguments,
                                  size_t SharedSize, cudaStream_t Stream) {
  LaunchRequest Request{{fromApi(Grid), fromApi(Block), SharedSize}, Stream};
  Request.Shape.Caller = std::exchange(Pushed.PoppedCaller, {});
  return callOnDevice([&] { return launchByStub(HostStub, Request, Arguments); });
}
