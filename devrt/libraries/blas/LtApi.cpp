// The entry points of cuBLASLt.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/blas/Lt.h"
#include "devrt/libraries/blas/Status.h"
#include "headers/cuda_runtime_api.h"

#include <span>

using namespace waste;
using namespace waste::blas;
using lt::Layout;
using lt::Operation;
using lt::Transform;

namespace {

struct Context {};
using Contexts = libraries::Handles<cublasLtHandle_t, Context>;

/// There is one algorithm, so these are only kept for the program to read back.
struct Preference {
  uint64_t Workspace = 0, Implementations = UINT64_MAX;
  uint32_t Search = 0, Reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t AlignmentA = 256, AlignmentB = 256, AlignmentC = 256, AlignmentD = 256;
  float Waves = 0;
};

/// What a program can tune in an algorithm, and read back.
struct Tuning {
  int32_t Id = 0, Splits = 1;
  uint32_t Tile = 0, Reduction = 0, Swizzling = 0, Option = 0, Stages = 0;
  uint16_t InnerShape = 0, ClusterShape = 0;
};

struct Abilities {
  int32_t None = 0, One = 1;
  uint32_t PointerModes = 3, Epilogues = 1023;
  uint64_t Implementations = 1;
};

struct Attribute {
  unsigned Which;
  size_t Offset, Size;
};

#define WASTE_FIELD(Struct, Which, Member) {Which, offsetof(Struct, Member), sizeof(Struct::Member)}
#define WASTE_LAYOUT(Which, Member) WASTE_FIELD(Layout, CUBLASLT_MATRIX_LAYOUT_##Which, Member)
#define WASTE_OPERATION(Which, Member) WASTE_FIELD(Operation, CUBLASLT_MATMUL_DESC_##Which, Member)
#define WASTE_TRANSFORM(Which, Member)                                                             \
  WASTE_FIELD(Transform, CUBLASLT_MATRIX_TRANSFORM_DESC_##Which, Member)
#define WASTE_TUNING(Which, Member) WASTE_FIELD(Tuning, CUBLASLT_ALGO_CONFIG_##Which, Member)
#define WASTE_ABILITY(Which, Member) WASTE_FIELD(Abilities, CUBLASLT_ALGO_CAP_##Which, Member)
#define WASTE_PREFERENCE(Which, Member)                                                            \
  WASTE_FIELD(Preference, CUBLASLT_MATMUL_PREF_##Which, Member)

constexpr Attribute LayoutAttributes[] = {WASTE_LAYOUT(TYPE, Element),
                                          WASTE_LAYOUT(ORDER, Order),
                                          WASTE_LAYOUT(ROWS, Rows),
                                          WASTE_LAYOUT(COLS, Columns),
                                          WASTE_LAYOUT(LD, Ld),
                                          WASTE_LAYOUT(BATCH_COUNT, Count),
                                          WASTE_LAYOUT(STRIDED_BATCH_OFFSET, Stride),
                                          WASTE_LAYOUT(PLANE_OFFSET, PlaneOffset),
                                          WASTE_LAYOUT(BATCH_MODE, ListsAddresses)};

constexpr Attribute OperationAttributes[] = {
    WASTE_OPERATION(COMPUTE_TYPE, Compute),
    WASTE_OPERATION(SCALE_TYPE, Scalar),
    WASTE_OPERATION(POINTER_MODE, PointerMode),
    WASTE_OPERATION(TRANSA, TransA),
    WASTE_OPERATION(TRANSB, TransB),
    WASTE_OPERATION(TRANSC, TransC),
    WASTE_OPERATION(FILL_MODE, FillMode),
    WASTE_OPERATION(EPILOGUE, Epilogue),
    WASTE_OPERATION(BIAS_POINTER, Bias),
    WASTE_OPERATION(BIAS_BATCH_STRIDE, BiasStride),
    WASTE_OPERATION(BIAS_DATA_TYPE, BiasType),
    WASTE_OPERATION(EPILOGUE_AUX_POINTER, Aux),
    WASTE_OPERATION(EPILOGUE_AUX_LD, AuxLd),
    WASTE_OPERATION(EPILOGUE_AUX_BATCH_STRIDE, AuxStride),
    WASTE_OPERATION(EPILOGUE_AUX_DATA_TYPE, AuxType),
    WASTE_OPERATION(EPILOGUE_AUX_SCALE_POINTER, AuxScale),
    WASTE_OPERATION(EPILOGUE_AUX_AMAX_POINTER, LargestAux),
    WASTE_OPERATION(ALPHA_VECTOR_BATCH_STRIDE, AlphaStride),
    WASTE_OPERATION(SM_COUNT_TARGET, Multiprocessors),
    WASTE_OPERATION(A_SCALE_POINTER, ScaleA),
    WASTE_OPERATION(B_SCALE_POINTER, ScaleB),
    WASTE_OPERATION(C_SCALE_POINTER, ScaleC),
    WASTE_OPERATION(D_SCALE_POINTER, ScaleD),
    WASTE_OPERATION(AMAX_D_POINTER, LargestOutput),
    WASTE_OPERATION(FAST_ACCUM, AccumulatesFast),
    WASTE_OPERATION(A_SCALE_MODE, ModeA),
    WASTE_OPERATION(B_SCALE_MODE, ModeB),
    WASTE_OPERATION(C_SCALE_MODE, ModeC),
    WASTE_OPERATION(D_SCALE_MODE, ModeD)};

constexpr Attribute TransformAttributes[] = {
    WASTE_TRANSFORM(SCALE_TYPE, Scalar), WASTE_TRANSFORM(POINTER_MODE, PointerMode),
    WASTE_TRANSFORM(TRANSA, TransA), WASTE_TRANSFORM(TRANSB, TransB)};

constexpr Attribute TuningAttributes[] = {WASTE_TUNING(ID, Id),
                                          WASTE_TUNING(TILE_ID, Tile),
                                          WASTE_TUNING(SPLITK_NUM, Splits),
                                          WASTE_TUNING(REDUCTION_SCHEME, Reduction),
                                          WASTE_TUNING(CTA_SWIZZLING, Swizzling),
                                          WASTE_TUNING(CUSTOM_OPTION, Option),
                                          WASTE_TUNING(STAGES_ID, Stages),
                                          WASTE_TUNING(INNER_SHAPE_ID, InnerShape),
                                          WASTE_TUNING(CLUSTER_SHAPE_ID, ClusterShape)};

constexpr Attribute AbilityAttributes[] = {WASTE_ABILITY(SPLITK_SUPPORT, None),
                                           WASTE_ABILITY(REDUCTION_SCHEME_MASK, None),
                                           WASTE_ABILITY(CTA_SWIZZLING_SUPPORT, None),
                                           WASTE_ABILITY(STRIDED_BATCH_SUPPORT, One),
                                           WASTE_ABILITY(OUT_OF_PLACE_RESULT_SUPPORT, One),
                                           WASTE_ABILITY(UPLO_SUPPORT, None),
                                           WASTE_ABILITY(TILE_IDS, None),
                                           WASTE_ABILITY(CUSTOM_OPTION_MAX, None),
                                           WASTE_ABILITY(CUSTOM_MEMORY_ORDER, None),
                                           WASTE_ABILITY(POINTER_MODE_MASK, PointerModes),
                                           WASTE_ABILITY(EPILOGUE_MASK, Epilogues),
                                           WASTE_ABILITY(STAGES_IDS, None),
                                           WASTE_ABILITY(LD_NEGATIVE, None),
                                           WASTE_ABILITY(NUMERICAL_IMPL_FLAGS, Implementations),
                                           WASTE_ABILITY(MIN_ALIGNMENT_A_BYTES, One),
                                           WASTE_ABILITY(MIN_ALIGNMENT_B_BYTES, One),
                                           WASTE_ABILITY(MIN_ALIGNMENT_C_BYTES, One),
                                           WASTE_ABILITY(MIN_ALIGNMENT_D_BYTES, One)};

constexpr Attribute PreferenceAttributes[] = {WASTE_PREFERENCE(SEARCH_MODE, Search),
                                              WASTE_PREFERENCE(MAX_WORKSPACE_BYTES, Workspace),
                                              WASTE_PREFERENCE(REDUCTION_SCHEME_MASK, Reductions),
                                              WASTE_PREFERENCE(MIN_ALIGNMENT_A_BYTES, AlignmentA),
                                              WASTE_PREFERENCE(MIN_ALIGNMENT_B_BYTES, AlignmentB),
                                              WASTE_PREFERENCE(MIN_ALIGNMENT_C_BYTES, AlignmentC),
                                              WASTE_PREFERENCE(MIN_ALIGNMENT_D_BYTES, AlignmentD),
                                              WASTE_PREFERENCE(MAX_WAVES_COUNT, Waves),
                                              WASTE_PREFERENCE(IMPL_MASK, Implementations)};

template <class Opaque, class Contents>
cublasStatus_t initialize(Opaque *Room, size_t Size, const Contents &Value) {
  static_assert(sizeof Value <= sizeof *Room);
  if (!Room || Size < sizeof *Room)
    return CUBLAS_STATUS_INVALID_VALUE;
  new (Room) Contents(Value);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Opaque, class Contents>
cublasStatus_t create(Opaque **Result, const Contents &Value) {
  return Result ? initialize(*Result = new Opaque, sizeof(Opaque), Value)
                : CUBLAS_STATUS_INVALID_VALUE;
}

/// Empty for an attribute that we lack.
std::span<char> fieldOf(void *Descriptor, std::span<const Attribute> All, unsigned Which) {
  const auto Found = std::ranges::find(All, Which, &Attribute::Which);
  if (Found == All.end())
    libraries::sayUnsupported("attribute " + std::to_string(Which) + " of a cuBLASLt descriptor");
  if (!Descriptor || Found == All.end())
    return {};
  return {static_cast<char *>(Descriptor) + Found->Offset, Found->Size};
}

cublasStatus_t setField(std::span<char> Field, const void *Value, size_t Size) {
  if (!Value || Field.empty() || Size != Field.size())
    return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(Field.data(), Value, Size);
  return CUBLAS_STATUS_SUCCESS;
}

/// With a size of 0, the program asks how much room it needs.
cublasStatus_t getField(std::span<char> Field, void *Value, size_t Size, size_t *Written) {
  if (Field.empty() || (Size == 0 ? !Written : !Value || Size != Field.size()))
    return CUBLAS_STATUS_INVALID_VALUE;
  std::copy_n(Field.begin(), Size, static_cast<char *>(Value));
  if (Written)
    *Written = Field.size();
  return CUBLAS_STATUS_SUCCESS;
}

/// Runs Body(const Operation &, const lt::Layouts &). A handle of cuBLAS serves as well as ours.
template <class Function>
cublasStatus_t withDescriptors(cublasLtHandle_t Handle, cublasLtMatmulDesc_t How,
                               std::array<cublasLtMatrixLayout_t, 4> Of, Function Body) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!How || std::ranges::count(Of, nullptr) != 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  auto At = [&](int Index) { return *reinterpret_cast<const Layout *>(Of[Index]); };
  return statusOf(
      Body(*reinterpret_cast<const Operation *>(How), lt::Layouts{At(0), At(1), At(2), At(3)}));
}

cublasStatus_t judge(const char *Routine, cublasLtHandle_t Handle, cublasLtMatmulDesc_t Described,
                     std::array<cublasLtMatrixLayout_t, 4> Layouts) {
  return withDescriptors(Handle, Described, Layouts, [&](Operation How, const lt::Layouts &Of) {
    // Only the product itself looks at the pointer.
    How.Bias = nullptr;
    algebra::Call Query(Routine, nullptr, How.Scalar);
    lt::checkProduct(Query, How, Of);
    return Query.outcome();
  });
}

} // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t *Handle) {
  if (Handle)
    *Handle = Contexts::add(std::make_shared<Context>());
  return require(Handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t Handle) {
  return Contexts::remove(Handle) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType Part, int *Result) {
  return require(libraries::giveVersionPart(Part, Result, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR,
                                            CUBLAS_VER_PATCH));
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
const char *cublasLtGetStatusName(cublasStatus_t Status) { return wordsFor(Status).Name; }
const char *cublasLtGetStatusString(cublasStatus_t Status) { return wordsFor(Status).Text; }

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *Result, cudaDataType Element,
                                          uint64_t Rows, uint64_t Columns, int64_t Ld) {
  return create(Result, Layout{Element, CUBLASLT_ORDER_COL, Rows, Columns, Ld});
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t Room, size_t Size,
                                                 cudaDataType Element, uint64_t Rows,
                                                 uint64_t Columns, int64_t Ld) {
  return initialize(Room, Size, Layout{Element, CUBLASLT_ORDER_COL, Rows, Columns, Ld});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *Result, cublasComputeType_t Compute,
                                        cudaDataType Scalar) {
  return create(Result, Operation{Compute, Scalar});
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t Room, size_t Size,
                                               cublasComputeType_t Compute, cudaDataType Scalar) {
  return initialize(Room, Size, Operation{Compute, Scalar});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *Result) {
  return create(Result, Preference());
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t Room, size_t Size) {
  return initialize(Room, Size, Preference());
}

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t *Result,
                                                 cudaDataType Scalar) {
  return create(Result, Transform{Scalar});
}

cublasStatus_t cublasLtMatrixTransformDescInit_internal(cublasLtMatrixTransformDesc_t Room,
                                                        size_t Size, cudaDataType Scalar) {
  return initialize(Room, Size, Transform{Scalar});
}

#define WASTE_DESCRIPTOR(Name, Key, Attributes)                                                    \
  cublasStatus_t Name##Destroy(Name##_t Old) {                                                     \
    delete Old;                                                                                    \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  cublasStatus_t Name##SetAttribute(Name##_t Of, Key Which, const void *Value, size_t Size) {      \
    return setField(fieldOf(Of, Attributes, Which), Value, Size);                                  \
  }                                                                                                \
  cublasStatus_t Name##GetAttribute(Name##_t Of, Key Which, void *Value, size_t Size,              \
                                    size_t *Written) {                                             \
    return getField(fieldOf(Of, Attributes, Which), Value, Size, Written);                         \
  }

WASTE_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, LayoutAttributes)
WASTE_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, OperationAttributes)
WASTE_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t,
                 PreferenceAttributes)
WASTE_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t,
                 TransformAttributes)

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t Handle, cublasComputeType_t Compute,
                                      cudaDataType Scalar, cudaDataType A, cudaDataType B,
                                      cudaDataType C, cudaDataType D, int Id,
                                      cublasLtMatmulAlgo_t *Result) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  auto Of = [](cudaDataType Element) { return Layout{Element, CUBLASLT_ORDER_COL, 0, 0, 0}; };
  algebra::Call Query("cublasLtMatmulAlgoInit", nullptr, Scalar);
  lt::checkTypes(Query, {Compute, Scalar}, {Of(A), Of(B), Of(C), Of(D)});
  return Query.isRefused() ? statusOf(Query.outcome())
                           : initialize(Result, sizeof *Result, Tuning{Id});
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t Handle, cublasComputeType_t Compute,
                                        cudaDataType Scalar, cudaDataType A, cudaDataType B,
                                        cudaDataType C, cudaDataType D, int Wanted, int Ids[],
                                        int *Found) {
  if (Wanted <= 0 || !Ids || !Found)
    return CUBLAS_STATUS_INVALID_VALUE;
  cublasLtMatmulAlgo_t Only;
  Ids[0] = 0;
  *Found = cublasLtMatmulAlgoInit(Handle, Compute, Scalar, A, B, C, D, 0, &Only) ==
           CUBLAS_STATUS_SUCCESS;
  return Handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *Of,
                                                    cublasLtMatmulAlgoConfigAttributes_t Which,
                                                    const void *Value, size_t Size) {
  return setField(fieldOf(Of, TuningAttributes, Which), Value, Size);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *Of,
                                                    cublasLtMatmulAlgoConfigAttributes_t Which,
                                                    void *Value, size_t Size, size_t *Written) {
  return getField(fieldOf(const_cast<cublasLtMatmulAlgo_t *>(Of), TuningAttributes, Which), Value,
                  Size, Written);
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *Of,
                                                 cublasLtMatmulAlgoCapAttributes_t Which,
                                                 void *Value, size_t Size, size_t *Written) {
  Abilities All;
  const std::span Field = fieldOf(Of ? &All : nullptr, AbilityAttributes, Which);
  const bool IsList = Which == CUBLASLT_ALGO_CAP_TILE_IDS || Which == CUBLASLT_ALGO_CAP_STAGES_IDS;
  return getField(Field, Value, IsList ? std::min(Size, Field.size()) : Size, Written);
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Described,
                                       cublasLtMatrixLayout_t A, cublasLtMatrixLayout_t B,
                                       cublasLtMatrixLayout_t C, cublasLtMatrixLayout_t D,
                                       const cublasLtMatmulAlgo_t *Algorithm,
                                       cublasLtMatmulHeuristicResult_t *Result) {
  if (!Algorithm || !Result)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Result = {*Algorithm, 0, judge(__func__, Handle, Described, {A, B, C, D}), 1, {}};
  return Result->state;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t Handle,
                                              cublasLtMatmulDesc_t Described,
                                              cublasLtMatrixLayout_t A, cublasLtMatrixLayout_t B,
                                              cublasLtMatrixLayout_t C, cublasLtMatrixLayout_t D,
                                              cublasLtMatmulPreference_t /*Preference*/, int Wanted,
                                              cublasLtMatmulHeuristicResult_t Results[],
                                              int *Found) {
  if (Wanted <= 0 || !Results || !Found)
    return CUBLAS_STATUS_INVALID_VALUE;
  Results[0] = {{}, 0, judge(__func__, Handle, Described, {A, B, C, D}), 1, {}};
  initialize(&Results[0].algo, sizeof Results[0].algo, Tuning());
  *Found = Results[0].state == CUBLAS_STATUS_SUCCESS;
  return Results[0].state;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Described,
                              const void *Alpha, const void *A, cublasLtMatrixLayout_t OfA,
                              const void *B, cublasLtMatrixLayout_t OfB, const void *Beta,
                              const void *C, cublasLtMatrixLayout_t OfC, void *D,
                              cublasLtMatrixLayout_t OfD,
                              const cublasLtMatmulAlgo_t * /*Algorithm*/, void * /*Workspace*/,
                              size_t /*WorkspaceSize*/, cudaStream_t Stream) {
  return withDescriptors(Handle, Described, {OfA, OfB, OfC ? OfC : OfD, OfD},
                         [&](const Operation &How, const lt::Layouts &Of) {
                           algebra::Call Product("cublasLtMatmul", Stream, How.Scalar,
                                                 How.PointerMode == CUBLASLT_POINTER_MODE_DEVICE);
                           return lt::matmul(Product, How, Of, Alpha, A, B, Beta, C, D);
                         });
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t Handle,
                                       cublasLtMatrixTransformDesc_t Described, const void *Alpha,
                                       const void *A, cublasLtMatrixLayout_t OfA, const void *Beta,
                                       const void *B, cublasLtMatrixLayout_t OfB, void *C,
                                       cublasLtMatrixLayout_t OfC, cudaStream_t Stream) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!Described || !OfC || (A && !OfA) || (B && !OfB))
    return CUBLAS_STATUS_INVALID_VALUE;
  auto LayoutOf = [](cublasLtMatrixLayout_t Of) { return reinterpret_cast<const Layout *>(Of); };
  const auto &How = *reinterpret_cast<const Transform *>(Described);
  algebra::Call Sum(__func__, Stream, How.Scalar, How.PointerMode == CUBLASLT_POINTER_MODE_DEVICE);
  return statusOf(
      lt::transform(Sum, How, Alpha, A, LayoutOf(OfA), Beta, B, LayoutOf(OfB), C, *LayoutOf(OfC)));
}
