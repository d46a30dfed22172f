// Notices a program whose kernels wastecc compiled, and whose API calls go to another CUDA runtime.
#include "devrt/api/runtime/Call.h"

#include "devrt/base/report/Finding.h"

#include <cstdlib>
#include <dlfcn.h>
#include <utility>

using namespace waste;

namespace {

using ErrorQuery = cudaError_t (*)();

/// Addresses cannot tell, since a tracing library may stand between the program and us.
bool leadsToThisRuntime(ErrorQuery PeekAtLastError) {
  const cudaError_t Earlier = cudaGetLastError();
  const cudaError_t Probe = api::remember(cudaErrorUnknown);
  const bool WasWatching = std::exchange(api::IsWatchingCalls, false);
  const bool SeesProbe = PeekAtLastError() == Probe;
  api::IsWatchingCalls = WasWatching;
  cudaGetLastError();
  api::remember(Earlier);
  return SeesProbe;
}

} // namespace

/// Every object with device code calls this as the program starts, with what it knows as
/// cudaPeekAtLastError. The name is for whoever meets it as an undefined reference.
WASTE_EXPORT void __waste_link_with_the_cudart_of_wastecc_not_that_of_NVIDIA(ErrorQuery Linked) {
  if (leadsToThisRuntime(Linked))
    return;
  Dl_info Home{};
  dladdr(reinterpret_cast<void *>(Linked), &Home);
  report::printError(
      std::string("code that wastecc compiled is linked to another CUDA runtime, in ") +
      (Home.dli_fname ? Home.dli_fname : "this program") +
      "; put -L with wastecc's lib64 folder first when linking");
  std::_Exit(EXIT_FAILURE);
}
