// The products that cuBLASLt takes on an H100. Descriptors that contradict each other are invalid;
// those that agree, but for which the GPU has no kernel, are not supported.
#include "devrt/libraries/blas/Arithmetic.h"
#include "devrt/libraries/blas/Lt.h"

#include <algorithm>
#include <climits>

namespace waste::blas::lt {
namespace {

bool makeFp8Product(const Operation &How, const Layouts &Of) {
  const Type A = Of.A.Element, B = Of.B.Element, C = Of.C.Element, D = Of.D.Element;
  const bool AreAlike = A == B;
  if (How.Compute != CUBLAS_COMPUTE_32F || !isFp8(B) || (AreAlike && A == CUDA_R_8F_E5M2))
    return false;
  return isFp8(D) ? isHalf(C) && (!AreAlike || D == A) : C == D && (isHalf(D) || D == CUDA_R_32F);
}

void checkShapes(Call &C, const Operation &How, const Layouts &Of) {
  const auto [M, K] = Of.A.shape(How.TransA);
  const auto [Inner, N] = Of.B.shape(How.TransB);
  C.letter(How.TransA), C.letter(How.TransB);
  C.require(K == Inner && Of.C.shape() == std::pair(M, N) && Of.D.shape() == std::pair(M, N),
            "layouts whose sizes do not make a product");
  C.require(Of.C.Order == Of.D.Order, "C and D in different orders");
  // The factor that comes first in column order may be a batch of any size.
  const int Count = Of.D.Count;
  C.require(Of.A.Count == Count && Of.C.Count == Count && (Of.B.Count == Count || Of.D.isByRows()),
            "layouts with different batch sizes");
  for (const auto &[Name, Each] : {std::pair("A", Of.A), {"B", Of.B}, {"C", Of.C}, {"D", Of.D}})
    checkLayout(C, Name, Each);
}

void checkEpilogueArguments(Call &C, const Operation &How, const Layouts &Of) {
  C.require(How.has(UsesAux) || !How.has(ReluSlope | GeluSlope), "an unknown epilogue");
  C.require(!How.has(Relu) || !How.has(Gelu), "an unknown epilogue");
  C.require(How.has(UsesBias) || !How.Bias, "a bias, which its epilogue does not use");
  C.require(isFp8(Of.A.Element) || How.BiasType == Operation::SameAsOutput ||
                How.BiasType == int32_t(biasTypeOf(Of)),
            "a type for the bias that is not that of its output");
  const int64_t Unit = How.has(Relu | ReluSlope) ? 128 : 8;
  if (How.has(UsesAux) && How.Aux)
    C.require(
        How.AuxLd % Unit == 0 && How.AuxLd >= int64_t(Of.D.Rows),
        "an auxiliary leading dimension that is too short, or no multiple of 8 (128 for a mask)");
}

void checkScales(Call &C, const Operation &How, const Layouts &Of) {
  C.require(How.PointerMode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
            "an unknown pointer mode");
  C.require(isFp8(Of.A.Element) || !(How.ScaleA || How.ScaleB || How.ScaleC),
            "a scale for inputs that are not fp8");
  C.require(isFp8(Of.D.Element) || !(How.ScaleD || How.LargestOutput),
            "a scale or an amax for an output that is not fp8");
  if (How.scalesLines() || How.ModeB == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F)
    C.require(How.ModeA == How.ModeB && !How.ScaleC && !isFp8(Of.D.Element),
              "vectors of scales for only one factor, or with a scale for C or an fp8 output");
  else if (How.ModeA || How.ModeB)
    C.unsupported("scales for blocks");
  if (How.ModeC || How.ModeD || How.LargestAux || How.AuxScale)
    C.unsupported("scales for blocks, or a scale or an amax for the auxiliary output");
  if (How.PointerMode > CUBLASLT_POINTER_MODE_DEVICE)
    C.unsupported("a vector for alpha");
}

bool hasEpilogue(const Operation &How, const Layouts &Of) {
  const Type D = Of.D.Element;
  if (How.Epilogue == CUBLASLT_EPILOGUE_DEFAULT)
    return true;
  if (isComplex(D) || D == CUDA_R_32I || Of.D.isByRows())
    return false;
  if (How.has(SumA | SumB))
    return How.Epilogue == CUBLASLT_EPILOGUE_BGRADA
               ? How.TransA == CUBLAS_OP_N
               : How.Epilogue == CUBLASLT_EPILOGUE_BGRADB && How.TransB != CUBLAS_OP_N;
  if (!isFp8(Of.A.Element))
    return true;
  if (How.has(UsesBias) && How.BiasType != Operation::SameAsOutput &&
      How.BiasType != int32_t(biasTypeOf(Of)))
    return false;
  if (D == CUDA_R_32F)
    return !How.has(SumOutput) && How.Epilogue != CUBLASLT_EPILOGUE_GELU_AUX_BIAS;
  return !isFp8(D) || !How.has(ReluSlope | GeluSlope);
}

void checkNarrowLayouts(Call &C, const Operation &How, const Layouts &Of) {
  const auto [M, K] = Of.A.shape(How.TransA);
  if (isFp8(Of.A.Element)) {
    if (Of.A.isByRows() != (How.TransA == CUBLAS_OP_N) ||
        Of.B.isByRows() == (How.TransB == CUBLAS_OP_N))
      C.unsupported("fp8 factors whose inner dimension is not contiguous");
    for (const Layout &Each : {Of.A, Of.B, Of.C, Of.D})
      if ((Each.stored().first | Each.Ld) * sizeOf(Each.Element) % 16 != 0)
        C.unsupported(
            "fp8 factors, and a column or a leading dimension that is no multiple of 16 bytes");
  } else if (Of.D.Element == CUDA_R_32I || Of.D.Element == CUDA_R_8I) {
    const bool PacksOutput = Of.D.Element == CUDA_R_8I;
    if (!suitsIntegerUnits(How.TransA, How.TransB, {int64_t(M), int64_t(Of.D.Columns), int64_t(K)},
                           Of.A.Ld, Of.B.Ld) ||
        (PacksOutput && (M | Of.C.Ld | (How.TransB == CUBLAS_OP_N ? K : 0)) % 4 != 0))
      C.unsupported("bytes whose sizes are not multiples of 4");
  }
}

} // namespace

void checkLayout(Call &C, const char *Name, const Layout &Of) {
  if (Of.Order > CUBLASLT_ORDER_ROW || Of.ListsAddresses)
    C.unsupported("a tiled order, or an array of addresses");
  if (std::max({Of.Rows, Of.Columns, uint64_t(std::abs(Of.Ld))}) > INT_MAX)
    C.unsupported("a size of 2^31 or more");
  if (Of.Ld < int64_t(Of.stored().first))
    C.refuse("a leading dimension of " + std::to_string(Of.Ld) + " for '" + Name +
             "', which needs " + std::to_string(Of.stored().first) + " or more");
}

Type biasTypeOf(const Layouts &Of) {
  if (isFp8(Of.A.Element))
    return Of.C.Element == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
  return Of.D.Element == CUDA_R_8I ? CUDA_R_32F : Of.D.Element;
}

std::optional<Type> checkTypes(Call &C, const Operation &How, const Layouts &Of) {
  const Type A = Of.A.Element, D = Of.D.Element;
  const auto Chosen = arithmeticFor(How.Compute, A, A, D);
  if (!Chosen || (isFp8(A) && !makeFp8Product(How, Of))) {
    C.unsupported("this combination of types");
    return std::nullopt;
  }
  C.require(isFp8(A) || (Of.B.Element == A && Of.C.Element == D),
            "A and B, or C and D, of different types");
  C.require(How.Scalar == (D == CUDA_R_8I ? CUDA_R_32F : Chosen->Scalar),
            "a scale type that does not suit its compute type");
  return C.isRefused() ? std::nullopt : std::optional(Chosen->Work);
}

std::optional<Type> checkProduct(Call &C, const Operation &How, const Layouts &Of) {
  if (How.TransC != CUBLAS_OP_N || How.FillMode != CUBLAS_FILL_MODE_FULL)
    C.unsupported("a transposed C, or a fill mode");
  checkShapes(C, How, Of);
  const std::optional<Type> Work = checkTypes(C, How, Of);
  checkEpilogueArguments(C, How, Of);
  checkScales(C, How, Of);
  if (!hasEpilogue(How, Of))
    C.unsupported("this epilogue for these types, orders and operations");
  checkNarrowLayouts(C, How, Of);
  return C.isRefused() ? std::nullopt : Work;
}

} // namespace waste::blas::lt
