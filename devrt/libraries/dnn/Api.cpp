// cuDNN's handles, versions and errors, and the descriptors of tensors.
#include "devrt/libraries/dnn/Call.h"
#include "headers/cuda_runtime_api.h"

#include <cstdio>

using namespace waste::dnn;

namespace {

void createHandle(Call &C, cudnnHandle_t *Result) {
  if (cudaFree(nullptr) != cudaSuccess)
    throw Refusal{CUDNN_STATUS_NOT_INITIALIZED};
  create(C, Result);
}
void destroyHandle(Call &C) { destroy(C, C.Own); }
void setStream(Call &C, cudaStream_t Stream) { C.get(C.Own).Stream = Stream; }
void getStream(Call &C, cudaStream_t *Result) { C.give(Result, C.get(C.Own).Stream); }
void checkVersion(Call &) {}

void getProperty(Call &C, libraryPropertyType Part, int *Result) {
  C.require(
      waste::libraries::giveVersionPart(Part, Result, CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL),
      "an unknown property");
}

Shape sizesOf(Call &C, int Rank, const int *Given) {
  C.require(Given && Rank > 0, "no sizes");
  if (Rank > CUDNN_DIM_MAX)
    C.unsupported("more than 8 dimensions");
  C.require(*std::min_element(Given, Given + Rank) > 0, "a size or stride that is not positive");
  return {Given, Given + Rank};
}

void setStrided(Call &C, Described Handle, cudnnDataType_t Element, int Rank, const int *Sizes,
                const int *Strides) {
  C.get(Handle) = {{C.typeOf(Element), sizesOf(C, Rank, Sizes), sizesOf(C, Rank, Strides)}};
}

void setPacked(Call &C, Described Handle, cudnnTensorFormat_t Format, cudnnDataType_t Element,
               int Rank, const int *Sizes) {
  C.require(unsigned{Format} <= CUDNN_TENSOR_NCHW_VECT_C, "an unknown format");
  if (Format == CUDNN_TENSOR_NCHW_VECT_C)
    C.unsupported("vectors of channels");
  C.get(Handle) = {
      Tensor::packed(C.typeOf(Element), sizesOf(C, Rank, Sizes), Format == CUDNN_TENSOR_NHWC)};
}

void setPacked4d(Call &C, Described Handle, cudnnTensorFormat_t Format, cudnnDataType_t Element,
                 int Batch, int Channels, int Height, int Width) {
  setPacked(C, Handle, Format, Element, 4, std::array{Batch, Channels, Height, Width}.data());
}

void getStrided(Call &C, Described Handle, int Room, cudnnDataType_t *Element, int *Rank,
                int *Sizes, int *Strides) {
  const Tensor &Known = C.get(Handle);
  C.give(Element, codeOf(Known.Element));
  C.give(Rank, Known.Sizes.size());
  for (int Axis = 0; Axis < std::min(Room, *Rank); ++Axis) {
    C.give(Sizes ? Sizes + Axis : nullptr, Known.Sizes[Axis]);
    if (Strides)
      Strides[Axis] = static_cast<int>(Known.Strides[Axis]);
  }
}

void getBytes(Call &C, Described Handle, size_t *Result) {
  const Tensor &Known = C.layout(Handle);
  C.give(Result, Known.span() * waste::algebra::sizeOf(Known.Element));
}

// NOLINTBEGIN(readability-identifier-naming): they stand where functions do.
constexpr auto setStrided4d = [](Call &C, Described Handle, cudnnDataType_t Element,
                                 auto... Numbers) {
  const std::array Both{Numbers...};
  setStrided(C, Handle, Element, 4, Both.data(), &Both[4]);
};
constexpr auto getStrided4d = [](Call &C, Described Handle, cudnnDataType_t *Element,
                                 auto *...Results) {
  std::array<int, 8> Both{};
  int Rank = 0, At = 0;
  getStrided(C, Handle, 4, Element, &Rank, Both.data(), &Both[4]);
  (C.give(Results, Both[At++]), ...);
};

// A filter's descriptor is a tensor's under another name.
constexpr auto createFilter = [](Call &C, cudnnFilterDescriptor_t *Result) {
  create(C, reinterpret_cast<Described *>(Result));
};
template <auto Implementation>
constexpr auto onFilter = [](Call &C, cudnnFilterDescriptor_t Handle, auto... Given) {
  Implementation(C, asTensor(Handle), Given...);
};
template <auto Implementation>
constexpr auto setFilter =
    [](Call &C, cudnnFilterDescriptor_t Handle, cudnnDataType_t Element, cudnnTensorFormat_t Format,
       auto... Given) { Implementation(C, asTensor(Handle), Format, Element, Given...); };
constexpr auto getFilter = [](Call &C, Described Handle, int Room, cudnnDataType_t *Element,
                              cudnnTensorFormat_t *Format, int *Rank, int *Sizes) {
  getStrided(C, Handle, Room, Element, Rank, Sizes, nullptr);
  const Tensor &Known = C.get(Handle);
  const bool IsPlain = Known.Strides == Tensor::packed(Known.Element, Known.Sizes).Strides;
  C.give(Format, IsPlain ? CUDNN_TENSOR_NCHW : CUDNN_TENSOR_NHWC);
};
constexpr auto getFilter4d = [](Call &C, Described Handle, cudnnDataType_t *Element,
                                cudnnTensorFormat_t *Format, auto *...Results) {
  std::array<int, 4> Sizes{};
  int Rank = 0, At = 0;
  getFilter(C, Handle, 4, Element, Format, &Rank, Sizes.data());
  (C.give(Results, Sizes[At++]), ...);
};
// NOLINTEND(readability-identifier-naming)

} // namespace

size_t cudnnGetVersion() { return CUDNN_VERSION; }
size_t cudnnGetMaxDeviceVersion() { return CUDNN_MAX_DEVICE_VERSION; }
size_t cudnnGetCudartVersion() { return CUDART_VERSION; }

const char *cudnnGetErrorString(cudnnStatus_t Status) {
  switch (Status) {
#define WASTE_DNN_STATUS(Name, Value)                                                              \
  case Name:                                                                                       \
    return #Name;
#include "headers/waste/dnn/statuses.def"
#undef WASTE_DNN_STATUS
  }
  return "CUDNN_UNKNOWN_STATUS";
}

void cudnnGetLastErrorString(char *Message, size_t Room) {
  std::snprintf(Message, Message ? Room : 0, "%s", std::exchange(lastError(), "").c_str());
}

WASTE_DNN(Create, createHandle)
WASTE_DNN(Destroy, destroyHandle)
WASTE_DNN(SetStream, setStream)
WASTE_DNN(GetStream, getStream)
WASTE_DNN(GetProperty, getProperty)
WASTE_DNN(GraphVersionCheck, checkVersion)
WASTE_DNN(OpsVersionCheck, checkVersion)
WASTE_DNN(CnnVersionCheck, checkVersion)
WASTE_DNN(AdvVersionCheck, checkVersion)

WASTE_DNN_DESCRIPTOR(Tensor)
WASTE_DNN(SetTensorNdDescriptor, setStrided)
WASTE_DNN(SetTensorNdDescriptorEx, setPacked)
WASTE_DNN(SetTensor4dDescriptor, setPacked4d)
WASTE_DNN(SetTensor4dDescriptorEx, setStrided4d)
WASTE_DNN(GetTensorNdDescriptor, getStrided)
WASTE_DNN(GetTensor4dDescriptor, getStrided4d)
WASTE_DNN(GetTensorSizeInBytes, getBytes)

WASTE_DNN(CreateFilterDescriptor, createFilter)
WASTE_DNN(DestroyFilterDescriptor, onFilter<destroy>)
WASTE_DNN(SetFilterNdDescriptor, setFilter<setPacked>)
WASTE_DNN(SetFilter4dDescriptor, setFilter<setPacked4d>)
WASTE_DNN(GetFilterNdDescriptor, onFilter<getFilter>)
WASTE_DNN(GetFilter4dDescriptor, onFilter<getFilter4d>)
WASTE_DNN(GetFilterSizeInBytes, onFilter<getBytes>)
