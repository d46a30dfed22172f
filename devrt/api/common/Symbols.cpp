// Calls that describe __device__, __constant__ and __managed__ variables.
#include "devrt/api/common/Call.h"

#include "devrt/core/module/Registry.h"
#include "devrt/memory/Allocation.h"

using namespace waste;
using namespace waste::api;

template <class Function> static cudaError_t callOnSymbol(const void *Symbol, Function Body) {
  return callOnDevice([&] {
    memory::Region Range{};
    const cudaError_t Error = module::findVariable(device::context(), Symbol, Range);
    return Error != cudaSuccess ? Error : Body(Range);
  });
}

cudaError_t api::getSymbolAddress(void **Address, const void *Symbol) {
  return callOnSymbol(Symbol, [&](const memory::Region &Range) {
    return give(Address, memory::pointerTo(Range.Begin));
  });
}

cudaError_t api::getSymbolSize(size_t *Size, const void *Symbol) {
  return callOnSymbol(Symbol, [&](const memory::Region &Range) { return give(Size, Range.Size); });
}
