// The entry points of cuSPARSE that take a handle.
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/sparse/Routines.h"
#include "devrt/libraries/sparse/Status.h"

using namespace waste;
using namespace waste::sparse;

namespace {

struct Context {
  cudaStream_t Stream = nullptr;
  cusparsePointerMode_t PointerMode = CUSPARSE_POINTER_MODE_HOST;
};
using Contexts = libraries::Handles<cusparseHandle_t, Context>;

cusparseStatus_t statusOf(cusparseStatus_t Status) { return Status; }

cusparseStatus_t statusOf(Outcome Result) {
  constexpr std::array Statuses = {CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_INVALID_VALUE,
                                   CUSPARSE_STATUS_NOT_SUPPORTED, CUSPARSE_STATUS_EXECUTION_FAILED,
                                   CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED};
  return Statuses[static_cast<size_t>(Result)];
}

template <Name Routine, auto Implementation, class Element, class... Parameters>
cusparseStatus_t enter(cusparseHandle_t Handle, Parameters... Given) {
  const auto Known = Contexts::find(Handle);
  if (!Known)
    return CUSPARSE_STATUS_INVALID_VALUE;
  Call C(Routine.Text, Known->Stream, TypeOf<Element>,
         Known->PointerMode == CUSPARSE_POINTER_MODE_DEVICE);
  return statusOf(Implementation(C, Given...));
}

/// The products read a matrix afresh at each call, so there is nothing to work out beforehand.
// NOLINTNEXTLINE(readability-identifier-naming): it stands where functions do.
constexpr auto prepare = [](Call &C, auto...) { return C.outcome(); };

/// A program asks twice, and the first time has no place for the second size.
// NOLINTNEXTLINE(readability-identifier-naming): it stands where functions do.
constexpr auto estimateMemory = [](Call &C, auto... Given) {
  const auto [First, Second] = std::pair(std::get<sizeof...(Given) - 3>(std::tie(Given...)),
                                         std::get<sizeof...(Given) - 1>(std::tie(Given...)));
  return workspace(C, First, Second ? Second : First);
};

cusparseStatus_t zeroPivot(Call &C, Handle State, int *Position) {
  const auto Kept = described<Progress>(C, State);
  C.makeHostWait();
  const Outcome Result = C.run([Kept, Target = C.result("position", Position, CUDA_R_32I)] {
    *static_cast<int *>(Target) = Kept->ZeroPivot;
  });
  return Result == Outcome::Done && Kept->ZeroPivot >= 0 ? CUSPARSE_STATUS_ZERO_PIVOT
                                                         : statusOf(Result);
}

std::pair<const char *, const char *> wordsFor(cusparseStatus_t Status) {
#define WASTE_STATUS(Name, Text) {"CUSPARSE_STATUS_" #Name, Text}
  constexpr std::pair<const char *, const char *> InOrder[] = {
      WASTE_STATUS(SUCCESS, "success"),
      WASTE_STATUS(NOT_INITIALIZED, "the library is not initialized"),
      WASTE_STATUS(ALLOC_FAILED, "there is not enough memory"),
      WASTE_STATUS(INVALID_VALUE, "an argument is not valid"),
      WASTE_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
      WASTE_STATUS(MAPPING_ERROR, "a copy failed"),
      WASTE_STATUS(EXECUTION_FAILED, "the routine could not run"),
      WASTE_STATUS(INTERNAL_ERROR, "the library failed"),
      WASTE_STATUS(MATRIX_TYPE_NOT_SUPPORTED, "this type of matrix is not supported"),
      WASTE_STATUS(ZERO_PIVOT, "a pivot is zero"),
      WASTE_STATUS(NOT_SUPPORTED, "this is not supported"),
      WASTE_STATUS(INSUFFICIENT_RESOURCES, "a buffer is too small")};
#undef WASTE_STATUS
  if (unsigned{Status} < std::size(InOrder))
    return InOrder[Status];
  return {"unrecognized error code", "unrecognized error code"};
}

} // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t *Result) {
  return give(Result, Contexts::add(std::make_shared<Context>()));
}
cusparseStatus_t cusparseDestroy(cusparseHandle_t Old) { return require(Contexts::remove(Old)); }
cusparseStatus_t cusparseGetVersion(cusparseHandle_t, int *Result) {
  return give(Result, CUSPARSE_VERSION);
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType Part, int *Result) {
  return require(libraries::giveVersionPart(Part, Result, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR,
                                            CUSPARSE_VER_PATCH));
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t Of, cudaStream_t Stream) {
  return set(Contexts::find(Of), &Context::Stream, Stream);
}
cusparseStatus_t cusparseGetStream(cusparseHandle_t Of, cudaStream_t *Result) {
  return get(Contexts::find(Of), &Context::Stream, Result);
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t Of, cusparsePointerMode_t Mode) {
  return set(unsigned{Mode} <= 1 ? Contexts::find(Of) : nullptr, &Context::PointerMode, Mode);
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t Of, cusparsePointerMode_t *Result) {
  return get(Contexts::find(Of), &Context::PointerMode, Result);
}

const char *cusparseGetErrorName(cusparseStatus_t Status) { return wordsFor(Status).first; }
const char *cusparseGetErrorString(cusparseStatus_t Status) { return wordsFor(Status).second; }

#define WASTE_ROUTINE(Name, Implementation, Element, ...)                                          \
  WASTE_EXPORT_INSTANCE(Name, enter<#Name, Implementation, Element>)
WASTE_SPARSE_ROUTINES(WASTE_ROUTINE)
