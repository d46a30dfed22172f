#include "devrt/libraries/dnn/Graph.h"

#include "devrt/libraries/dnn/Convolution.h"
#include "devrt/libraries/dnn/Pointwise.h"

namespace waste::dnn {
namespace {

struct ConvolutionKind {
  cudnnBackendDescriptorType_t Kind;
  Role Target;
  AttributeName Alpha, Beta, Settings;
  std::array<AttributeName, 3> Tensors;
};

#define WASTE_KIND(Kind, Target, Stem, X, W, Y)                                                    \
  {                                                                                                \
    CUDNN_BACKEND_OPERATION_CONVOLUTION_##Kind##_DESCRIPTOR, Target, Stem##ALPHA, Stem##BETA,      \
        Stem##CONV_DESC, {                                                                         \
      Stem##X, Stem##W, Stem##Y                                                                    \
    }                                                                                              \
  }
constexpr ConvolutionKind ConvolutionKinds[] = {
    WASTE_KIND(FORWARD, Results, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_, X, W, Y),
    WASTE_KIND(BACKWARD_DATA, Images, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_, DX, W, DY),
    WASTE_KIND(BACKWARD_FILTER, Filters, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_, X, DW, DY)};
#undef WASTE_KIND

const ConvolutionKind *asConvolution(const Descriptor &Operation) {
  const auto *Found = std::ranges::find(ConvolutionKinds, Operation.Kind, &ConvolutionKind::Kind);
  return Found == std::end(ConvolutionKinds) ? nullptr : Found;
}

bool areAtLeast(const Shape &Numbers, int64_t Least) {
  return !Numbers.empty() && std::ranges::min(Numbers) >= Least;
}

void checkTensor(const Call &C, const Descriptor &Own) {
  Own.requireSet(C, {CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_ATTR_TENSOR_DATA_TYPE});
  const Shape Sizes = Own.integers(CUDNN_ATTR_TENSOR_DIMENSIONS),
              Strides = Own.integers(CUDNN_ATTR_TENSOR_STRIDES);
  C.require(areAtLeast(Sizes, 1) && areAtLeast(Strides, 0) && Sizes.size() == Strides.size(),
            "a tensor without a positive size and a stride for each dimension");
}

Window windowOf(const Call &C, const Descriptor &Settings) {
  Window Taps{{},
              Settings.integers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES),
              Settings.integers(CUDNN_ATTR_CONVOLUTION_DILATIONS),
              Settings.integers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS),
              Settings.integers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS)};
  for (const Shape &Each : {Taps.Strides, Taps.Dilations, Taps.PaddingBefore, Taps.PaddingAfter})
    C.require(ssize(Each) == Settings.integer(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 0),
              "a convolution without padding, a stride and a dilation for each dimension");
  C.require(areAtLeast(Taps.Strides, 1) && areAtLeast(Taps.Dilations, 1) &&
                areAtLeast(Taps.PaddingBefore, 0) && areAtLeast(Taps.PaddingAfter, 0),
            "negative padding, or a stride or dilation that is not positive");
  return Taps;
}

/// Programs often name tensors by letters.
std::string nameOf(int64_t Id) {
  const bool IsLetter = (Id >= 'a' && Id <= 'z') || (Id >= 'A' && Id <= 'Z');
  return IsLetter ? std::string(1, static_cast<char>(Id)) : "tensor " + std::to_string(Id);
}

} // namespace

int64_t Graph::addTensor(const Call &C, const Descriptor &Operation, AttributeName Name) {
  const Descriptor &Own = Operation.part(C, Name, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
  const int64_t Id = Own.integer(CUDNN_ATTR_TENSOR_UNIQUE_ID, 0);
  const std::optional<Type> Element =
      typeFor(static_cast<cudnnDataType_t>(Own.integer(CUDNN_ATTR_TENSOR_DATA_TYPE, 0)));
  if (!Element || Own.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT, 1) != 1 ||
      Own.integer(CUDNN_ATTR_TENSOR_REORDERING_MODE, 0) != 0 ||
      Own.has(CUDNN_ATTR_TENSOR_RAGGED_OFFSET_DESC))
    Lack = "a tensor that is vectorized, reordered, ragged or of an unusual type";
  const Node New{{Element.value_or(CUDA_R_32F), Own.integers(CUDNN_ATTR_TENSOR_DIMENSIONS),
                  Own.integers(CUDNN_ATTR_TENSOR_STRIDES)},
                 std::max<int64_t>(Own.integer(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 1), 1),
                 Own.integer(CUDNN_ATTR_TENSOR_IS_VIRTUAL, 0) != 0,
                 Own.integer(CUDNN_ATTR_TENSOR_IS_BY_VALUE, 0) != 0};
  C.require(Nodes.emplace(Id, New).first->second.Layout.Sizes == New.Layout.Sizes,
            "two tensors with one identifier");
  return Id;
}

void Graph::addConvolution(const Call &C, const Descriptor &Operation) {
  const ConvolutionKind &Kind = *asConvolution(Operation);
  const Descriptor &Settings =
      Operation.part(C, Kind.Settings, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
  Convolution Asked{windowOf(C, Settings),
                    Settings.integer(CUDNN_ATTR_CONVOLUTION_CONV_MODE, 0) == CUDNN_CONVOLUTION,
                    Kind.Target};
  Shape Ids;
  for (const AttributeName Each : Kind.Tensors)
    Ids.push_back(addTensor(C, Operation, Each));
  // The sizes of vectorized tensors count vectors.
  if (!Lack.empty())
    return;
  Asked.fit(C, {Nodes[Ids[0]].Layout, Nodes[Ids[1]].Layout, Nodes[Ids[2]].Layout});
  const Blend How{Operation.number(Kind.Alpha, 1), Operation.number(Kind.Beta, 0)};
  Shape Inputs = Ids;
  if (How.Beta == 0)
    Inputs.erase(Inputs.begin() + Kind.Target);
  Steps.push_back({Inputs, Ids[Kind.Target], [=](const Bound &Tensors) {
                     Asked.run({Tensors.at(Ids[0]), Tensors.at(Ids[1]), Tensors.at(Ids[2])}, How);
                   }});
}

void Graph::addPointwise(const Call &C, const Descriptor &Operation) {
  const Descriptor &Settings = Operation.part(C, CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR,
                                              CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
  const std::optional<Pointwise> Function = pointwiseOf(Settings);
  if (!Function) {
    Lack = "pointwise mode " + std::to_string(Settings.integer(CUDNN_ATTR_POINTWISE_MODE, 0));
    return;
  }
  const double First = Operation.number(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA1, 1),
               Second = Operation.number(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2, 1);
  Shape Inputs{addTensor(C, Operation, CUDNN_ATTR_OPERATION_POINTWISE_XDESC)};
  if (Function->Second)
    Inputs.push_back(addTensor(C, Operation, *Function->Second));
  const int64_t Output = addTensor(C, Operation, Function->Result);
  for (const int64_t Each : Inputs)
    C.require(Nodes[Each].Layout.broadcastsTo(Nodes[Output].Layout.Sizes),
              "an operand that does not broadcast to the result");
  // An operand that is scaled by 0 is not read, and frameworks leave it unwritten.
  if (Second == 0)
    Inputs.resize(1);
  Steps.push_back({Inputs, Output, [=, Apply = Function->Apply](const Bound &Tensors) {
                     std::vector<Tensor> From;
                     for (const int64_t Each : Inputs)
                       From.push_back(Tensors.at(Each));
                     map(Tensors.at(Output), From,
                         [&](double X, double B, double) { return Apply(First * X, Second * B); });
                   }});
}

void Graph::add(const Call &C, const Descriptor &Operation) {
  if (asConvolution(Operation))
    addConvolution(C, Operation);
  else if (Operation.Kind == CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR)
    addPointwise(C, Operation);
  else
    Lack = "an operation of type " + std::to_string(Operation.Kind);
}

void Graph::sortSteps(const Call &C) {
  for (auto Next = Steps.begin(); Next != Steps.end(); ++Next) {
    const auto Ready = std::find_if(Next, Steps.end(), [&](const Step &Candidate) {
      return std::none_of(Next, Steps.end(), [&](const Step &Other) {
        return &Other != &Candidate && std::ranges::count(Candidate.Inputs, Other.Output) != 0;
      });
    });
    C.require(Ready != Steps.end(), "operations that form a cycle");
    std::iter_swap(Next, Ready);
    for (const int64_t Id : Next->Inputs)
      C.require(!Nodes[Id].IsVirtual ||
                    std::ranges::find(Steps.begin(), Next, Id, &Step::Output) != Next,
                "a virtual tensor that no operation writes");
  }
}

void Graph::checkPart(const Call &C, const Descriptor &Part) {
  if (Part.Kind == CUDNN_BACKEND_TENSOR_DESCRIPTOR)
    checkTensor(C, Part);
  else if (Part.Kind == CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
    windowOf(C, Part);
  else
    Graph().add(C, Part);
}

std::shared_ptr<const Graph> Graph::of(const Call &C, const std::vector<DescriptorRef> &Parts) {
  C.require(!Parts.empty(), "a graph with no operations");
  const auto Made = std::make_shared<Graph>();
  for (const DescriptorRef &Operation : Parts)
    Made->add(C, *Operation);
  if (!Made->Lack.empty()) {
    libraries::sayUnsupported("a cuDNN graph with " + Made->Lack);
    return nullptr;
  }
  Made->sortSteps(C);
  return Made;
}

void Graph::submit(Call &C, const std::map<int64_t, In> &Addresses) const {
  Bound Given;
  std::vector<OwnTensor> Constants;
  for (const auto &[Id, Each] : Nodes) {
    const auto Writer = std::ranges::find(Steps, Id, &Step::Output);
    const bool IsRead =
        std::any_of(Steps.begin(), Writer + (Writer != Steps.end()), [Id = Id](const Step &Reader) {
          return std::ranges::count(Reader.Inputs, Id) != 0;
        });
    if (Each.IsVirtual || (!IsRead && Writer == Steps.end()))
      continue;
    const std::string Name = nameOf(Id);
    C.require(Addresses.contains(Id), "no pointer for '" + Name + "'");
    const In Address = Addresses.at(Id);
    if (Each.IsByValue) {
      C.require(libraries::isOnHost(Address), "a value that the host cannot read");
      Tensor OnHost = Each.Layout;
      OnHost.Data = const_cast<Out>(Address);
      copy(Given[Id] = Constants.emplace_back(OnHost.Element, OnHost.Sizes), OnHost);
      continue;
    }
    C.require(reinterpret_cast<uintptr_t>(Address) % Each.Alignment == 0,
              "a pointer for '" + Name + "' that is less aligned than its descriptor says",
              CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER);
    Given[Id] = C.operand(Name.c_str(), Each.Layout, Address,
                          Writer == Steps.end() ? Read
                          : IsRead              ? Update
                                                : Write);
  }
  C.run([Given, Constants, Self = shared_from_this()] {
    Bound Tensors = Given;
    std::vector<OwnTensor> Virtual;
    for (const auto &[Id, Each] : Self->Nodes)
      if (const Tensor &Layout = Each.Layout; Each.IsVirtual)
        Tensors[Id] = Virtual.emplace_back(Layout.Element, Layout.Sizes, Layout.isPacked(true));
    for (const Step &Each : Self->Steps)
      Each.Run(Tensors);
  });
}

} // namespace waste::dnn
