// Activations, and the other routines that work an element at a time.
#include "devrt/libraries/dnn/Activation.h"

using namespace waste::dnn;

double cudnnActivationStruct::apply(double X) const {
  const bool KeepsNan = Nans == CUDNN_PROPAGATE_NAN && std::isnan(X);
  switch (Mode) {
  case CUDNN_ACTIVATION_SIGMOID:
    return sigmoid(X);
  case CUDNN_ACTIVATION_RELU:
    return KeepsNan ? X : std::fmax(X, 0);
  case CUDNN_ACTIVATION_TANH:
    return std::tanh(X);
  case CUDNN_ACTIVATION_CLIPPED_RELU:
    return KeepsNan ? X : std::fmin(std::fmax(X, 0), Coefficient);
  case CUDNN_ACTIVATION_ELU:
    return X > 0 ? X : Coefficient * std::expm1(X);
  case CUDNN_ACTIVATION_SWISH:
    return X * sigmoid(SwishBeta * X);
  default:
    return X;
  }
}

double cudnnActivationStruct::slope(double X, double Y) const {
  switch (Mode) {
  case CUDNN_ACTIVATION_SIGMOID:
    return Y * (1 - Y);
  case CUDNN_ACTIVATION_RELU:
    return X > 0 ? 1 : 0;
  case CUDNN_ACTIVATION_TANH:
    return 1 - Y * Y;
  case CUDNN_ACTIVATION_CLIPPED_RELU:
    return X > 0 && X < Coefficient ? 1 : 0;
  case CUDNN_ACTIVATION_ELU:
    return X > 0 ? 1 : Coefficient * std::exp(X);
  case CUDNN_ACTIVATION_SWISH: {
    const double Gate = sigmoid(SwishBeta * X);
    return Gate * (1 + SwishBeta * X * (1 - Gate));
  }
  default:
    return 1;
  }
}

namespace {

using Activation = cudnnActivationDescriptor_t;

void set(Call &C, Activation Handle, cudnnActivationMode_t Mode, cudnnNanPropagation_t Nans,
         double Coefficient) {
  C.require(unsigned{Mode} <= CUDNN_ACTIVATION_SWISH && unsigned{Nans} <= 1, "an unknown mode");
  C.get(Handle) = {Mode, Nans, Coefficient, C.get(Handle).SwishBeta};
}

void get(Call &C, Activation Handle, cudnnActivationMode_t *Mode, cudnnNanPropagation_t *Nans,
         double *Coefficient) {
  C.give(Mode, C.get(Handle).Mode);
  C.give(Nans, C.get(Handle).Nans);
  C.give(Coefficient, C.get(Handle).Coefficient);
}

void setSwish(Call &C, Activation Handle, double Beta) { C.get(Handle).SwishBeta = Beta; }
void getSwish(Call &C, Activation Handle, double *Beta) { C.give(Beta, C.get(Handle).SwishBeta); }

cudnnActivationStruct standingAlone(Call &C, Activation Handle) {
  C.require(C.get(Handle).Mode != CUDNN_ACTIVATION_IDENTITY, "the identity as its activation");
  return C.get(Handle);
}

void forward(Call &C, Activation Handle, In Alpha, Described OfX, In X, In Beta, Described OfY,
             Out Y) {
  C.requireAlike(C.layout(OfX), C.layout(OfY));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfY));
  C.run([How, Function = standingAlone(C, Handle), From = C.input("x", OfX, X),
         To = C.output("y", C.layout(OfY), Y, How)] {
    map(To, {From}, [&](double Value, double, double) { return Function.apply(Value); }, How);
  });
}

void backward(Call &C, Activation Handle, In Alpha, Described OfY, In Y, Described OfDy, In Dy,
              Described OfX, In X, In Beta, Described OfDx, Out Dx) {
  for (const Described Each : {OfY, OfDy, OfX})
    C.requireAlike(C.layout(Each), C.layout(OfDx));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfDx));
  C.run([How, Function = standingAlone(C, Handle),
         From = std::vector{C.input("x", OfX, X), C.input("y", OfY, Y), C.input("dy", OfDy, Dy)},
         To = C.output("dx", C.layout(OfDx), Dx, How)] {
    auto Gradient = [&](double Before, double After, double Change) {
      return Change * Function.slope(Before, After);
    };
    map(To, From, Gradient, How);
  });
}

void blendInto(Call &C, In Alpha, Described OfX, In X, In Beta, Described OfY, Out Y) {
  const Blend How = C.blend(Alpha, Beta, C.layout(OfY));
  C.run([How, From = C.input("x", OfX, X), To = C.output("y", C.layout(OfY), Y, How)] {
    map(To, {From}, nullptr, How);
  });
}

void transform(Call &C, In Alpha, Described OfX, In X, In Beta, Described OfY, Out Y) {
  C.require(C.layout(OfX).Sizes == C.layout(OfY).Sizes, "tensors of different sizes");
  blendInto(C, Alpha, OfX, X, Beta, OfY, Y);
}

void add(Call &C, In Alpha, Described OfX, In X, In Beta, Described OfY, Out Y) {
  C.require(C.layout(OfX).broadcastsTo(C.layout(OfY).Sizes), "a term that does not broadcast");
  C.require(C.layout(OfX).Element == C.layout(OfY).Element, "tensors of different types");
  blendInto(C, Alpha, OfX, X, Beta, OfY, Y);
}

void scale(Call &C, Described OfY, Out Y, In Alpha) {
  const Blend How{C.scalar(Alpha, C.layout(OfY)), 0};
  C.run([How, To = C.operand("y", C.layout(OfY), Y, Update)] { map(To, {To}, nullptr, How); });
}

void fill(Call &C, Described OfY, Out Y, In Element) {
  C.require(waste::libraries::isOnHost(Element), "a value that the host cannot read");
  const double Value = read({C.layout(OfY).Element, {1}, {1}, const_cast<Out>(Element)})[0];
  C.run([Value, To = C.output("y", C.layout(OfY), Y)] {
    map(To, {}, [&](double, double, double) { return Value; });
  });
}

} // namespace

WASTE_DNN_DESCRIPTOR(Activation)
WASTE_DNN(SetActivationDescriptor, set)
WASTE_DNN(GetActivationDescriptor, get)
WASTE_DNN(SetActivationDescriptorSwishBeta, setSwish)
WASTE_DNN(GetActivationDescriptorSwishBeta, getSwish)
WASTE_DNN(ActivationForward, forward)
WASTE_DNN(ActivationBackward, backward)
WASTE_DNN(TransformTensor, transform)
WASTE_DNN(AddTensor, add)
WASTE_DNN(ScaleTensor, scale)
WASTE_DNN(SetTensor, fill)
