#include "devrt/libraries/dnn/Pointwise.h"

#include "devrt/libraries/dnn/Activation.h"

#include <numbers>

namespace waste::dnn {

std::optional<Pointwise> pointwiseOf(const Descriptor &Settings) {
  const double Lower = Settings.number(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP, 0),
               Upper = Settings.number(CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP, INFINITY),
               Slope = Settings.number(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP_SLOPE, 0),
               Elu = Settings.number(CUDNN_ATTR_POINTWISE_ELU_ALPHA, 1),
               Softplus = Settings.number(CUDNN_ATTR_POINTWISE_SOFTPLUS_BETA, 1),
               Swish = Settings.number(CUDNN_ATTR_POINTWISE_SWISH_BETA, 1);
  using std::numbers::inv_sqrtpi, std::numbers::sqrt2;

#define WASTE_MODE(Mode, Value, Second, Result)                                                    \
  case CUDNN_POINTWISE_##Mode:                                                                     \
    return Pointwise{[=](double X, [[maybe_unused]] double B) -> double { return Value; }, Second, \
                     CUDNN_ATTR_OPERATION_POINTWISE_##Result};
#define WASTE_UNARY(Mode, Value) WASTE_MODE(Mode, Value, std::nullopt, YDESC)
#define WASTE_BINARY(Mode, Value)                                                                  \
  WASTE_MODE(Mode, Value, CUDNN_ATTR_OPERATION_POINTWISE_BDESC, YDESC)
#define WASTE_GRADIENT(Mode, Value)                                                                \
  WASTE_MODE(Mode##_BWD, B *(Value), CUDNN_ATTR_OPERATION_POINTWISE_DYDESC, DXDESC)

  switch (Settings.integer(CUDNN_ATTR_POINTWISE_MODE, -1)) {
    WASTE_BINARY(ADD, X + B)
    WASTE_BINARY(ADD_SQUARE, X + B * B)
    WASTE_BINARY(SUB, X - B)
    WASTE_BINARY(MUL, (X * B))
    WASTE_BINARY(DIV, X / B)
    WASTE_BINARY(MIN, std::fmin(X, B))
    WASTE_BINARY(MAX, std::fmax(X, B))
    WASTE_BINARY(MOD, std::fmod(X, B))
    WASTE_BINARY(POW, std::pow(X, B))
    WASTE_BINARY(ATAN2, std::atan2(X, B))
    WASTE_UNARY(IDENTITY, X)
    WASTE_UNARY(NEG, -X)
    WASTE_UNARY(ABS, std::abs(X))
    WASTE_UNARY(CEIL, std::ceil(X))
    WASTE_UNARY(FLOOR, std::floor(X))
    WASTE_UNARY(RECIPROCAL, 1 / X)
    WASTE_UNARY(SQRT, std::sqrt(X))
    WASTE_UNARY(RSQRT, 1 / std::sqrt(X))
    WASTE_UNARY(EXP, std::exp(X))
    WASTE_UNARY(LOG, std::log(X))
    WASTE_UNARY(SIN, std::sin(X))
    WASTE_UNARY(COS, std::cos(X))
    WASTE_UNARY(TAN, std::tan(X))
    WASTE_UNARY(ERF, std::erf(X))
    WASTE_UNARY(RELU_FWD,
                X <= Lower ? Lower + (Slope == 0 ? 0 : Slope * (X - Lower)) : std::min(X, Upper))
    WASTE_UNARY(TANH_FWD, std::tanh(X))
    WASTE_UNARY(SIGMOID_FWD, sigmoid(X))
    WASTE_UNARY(ELU_FWD, X > 0 ? X : Elu * std::expm1(X))
    WASTE_UNARY(GELU_FWD, X / 2 * std::erfc(-X / sqrt2))
    WASTE_UNARY(GELU_APPROX_TANH_FWD,
                (X * sigmoid(2 * sqrt2 * inv_sqrtpi * (X + 0.044715 * X * X * X))))
    WASTE_UNARY(SOFTPLUS_FWD,
                std::fmax(X, 0) + std::log1p(std::exp(-std::abs(Softplus * X))) / Softplus)
    WASTE_UNARY(SWISH_FWD, (X * sigmoid(Swish * X)))
    WASTE_GRADIENT(RELU, X <= Lower ? Slope : X < Upper)
    WASTE_GRADIENT(TANH, 1 - std::pow(std::tanh(X), 2))
    WASTE_GRADIENT(SIGMOID, sigmoid(X) * sigmoid(-X))
    WASTE_GRADIENT(ELU, X > 0 ? 1 : Elu * std::exp(X))
    WASTE_GRADIENT(SOFTPLUS, sigmoid(Softplus * X))
  default:
    return std::nullopt;
  }
}

} // namespace waste::dnn
