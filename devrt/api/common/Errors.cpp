#include "devrt/api/common/Errors.h"

#include <algorithm>
#include <iterator>

namespace waste::api {

const ErrorInfo &describeError(cudaError_t Code) {
  static constexpr ErrorInfo Errors[] = {
#define WASTE_ERROR(Name, Value, Text) {Name, #Name, Text},
#include "headers/waste/runtime/errors.def"
#undef WASTE_ERROR
  };
  static constexpr ErrorInfo Unknown{cudaErrorUnknown, "unrecognized error code",
                                     "unrecognized error code"};
  const ErrorInfo *Found = std::ranges::find(Errors, Code, &ErrorInfo::Code);
  return Found == std::end(Errors) ? Unknown : *Found;
}

} // namespace waste::api
