// Notices a program whose kernels wastecc compiled, and whose API calls go to another CUDA runtime.
#include "devrt/api/runtime/Entry.h"

#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/Finding.h"

#include <cstdlib>
#include <utility>

using namespace waste;

namespace {

using ErrorQuery = cudaError_t (*)();

/// Addresses cannot tell, since a tracing library may stand between the program and us.
bool leadsToThisRuntime(ErrorQuery PeekAtLastError) {
  const cudaError_t Earlier = runtime::getLastError();
  const cudaError_t Probe = runtime::finish(cudaErrorUnknown);
  const bool WasWatching = std::exchange(api::IsWatchingCalls, false);
  const bool SeesProbe = PeekAtLastError() == Probe;
  api::IsWatchingCalls = WasWatching;
  runtime::getLastError();
  runtime::finish(Earlier);
  return SeesProbe;
}

} // namespace

/// Every object with device code calls this as the program starts, with what it knows as
/// cudaPeekAtLastError. The name is for whoever meets it as an undefined reference.
WASTE_EXPORT void __waste_link_with_the_cudart_of_wastecc_not_that_of_NVIDIA(ErrorQuery Linked) {
  if (leadsToThisRuntime(Linked))
    return;
  const char *Home = platform::fileHolding(reinterpret_cast<void *>(Linked));
  report::printError(
      std::string("code that wastecc compiled is linked to another CUDA runtime, in ") +
      (Home ? Home : "this program") + "; put -L with wastecc's lib64 folder first when linking");
  std::_Exit(EXIT_FAILURE);
}
