// One call of cuDNN: the checks of its arguments, and then its work. A check that fails reports at
// the user's line, and throws the status to the entry point.
#pragma once

#include "devrt/libraries/Handles.h"
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/dnn/Tensor.h"
#include "headers/cudnn.h"

// NOLINTBEGIN(readability-identifier-naming): cudnn.h names them.
struct cudnnContext {
  cudaStream_t Stream = nullptr;
};
/// A descriptor that has no sizes has not been set.
struct cudnnTensorStruct : waste::dnn::Tensor {};
// NOLINTEND(readability-identifier-naming)

namespace waste::dnn {

using enum libraries::Use;
using libraries::Use;
using In = const void *;
using Out = void *;
using Described = cudnnTensorDescriptor_t;

template <class Object> using Handles = libraries::Handles<Object *, Object>;

struct Refusal {
  cudnnStatus_t Status;
};

class Call {
public:
  explicit Call(const char *Name) : Name(Name), Base(Name, nullptr) {}

  void useHandle(cudnnHandle_t Handle);

  void require(bool Holds, std::string_view Otherwise,
               cudnnStatus_t Status = CUDNN_STATUS_BAD_PARAM) const;
  [[noreturn]] void unsupported(const std::string &What) const;
  /// For the work, which has no status to give.
  libraries::LibraryCall forItsWork() const { return Base.forItsWork(); }

  template <class Object> Object &get(Object *Handle) const {
    Object *Found = Handles<Object>::find(Handle).get();
    require(Found != nullptr, "a handle or descriptor that does not exist");
    return *Found;
  }
  template <class To, class From> void give(To *Result, From Value) const {
    require(Result != nullptr, "nowhere to put its result");
    *Result = static_cast<To>(Value);
  }

  Type typeOf(cudnnDataType_t Element) const;
  const Tensor &layout(Described Handle) const;
  void requireAlike(const Tensor &First, const Tensor &Second) const;

  /// These give real memory, which the work may use.
  Tensor operand(const char *Operand, Tensor Layout, In Address, Use How);
  Tensor input(const char *Operand, Described Handle, In Address) {
    return operand(Operand, layout(Handle), Address, Read);
  }
  Tensor output(const char *Operand, const Tensor &Layout, Out Address, Blend How = {}) {
    return operand(Operand, Layout, Address, How.Beta == 0 ? Write : Update);
  }
  /// It has no data if the address is null.
  Tensor optional(const char *Operand, const Tensor &Layout, In Address, Use How) {
    return Address ? operand(Operand, Layout, Address, How) : Layout;
  }

  /// On the host: a double for a tensor of doubles, and otherwise a float.
  double scalar(In Address, const Tensor &For) const;
  Blend blend(In Alpha, In Beta, const Tensor &For) const {
    return {scalar(Alpha, For), scalar(Beta, For)};
  }

  void run(std::function<void()> Work);

  const char *const Name;
  cudnnHandle_t Own = nullptr;

private:
  libraries::LibraryCall Base;
};

inline Described asTensor(cudnnFilterDescriptor_t Filter) {
  return reinterpret_cast<Described>(Filter);
}
std::optional<Type> typeFor(cudnnDataType_t Code);
cudnnDataType_t codeOf(Type Element);
/// Why the thread's last call failed.
std::string &lastError();

template <class... Parameters>
void invoke(Call &C, auto Implementation, cudnnHandle_t Handle, Parameters... Given) {
  C.useHandle(Handle);
  Implementation(C, Given...);
}
template <class... Parameters> void invoke(Call &C, auto Implementation, Parameters... Given) {
  Implementation(C, Given...);
}

template <algebra::Name Routine, auto Implementation, class... Parameters>
cudnnStatus_t enter(Parameters... Given) try {
  Call C(Routine.Text);
  dnn::invoke(C, Implementation, Given...);
  return CUDNN_STATUS_SUCCESS;
} catch (const Refusal &Why) {
  return Why.Status;
} catch (const std::bad_alloc &) {
  return CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED;
}

// NOLINTBEGIN(readability-identifier-naming): they stand where functions do.
constexpr auto create = []<class Object>(Call &C, Object **Result) {
  C.give(Result, nullptr);
  *Result = Handles<Object>::add(std::make_shared<Object>());
};
constexpr auto destroy = []<class Object>(Call &C, Object *Old) {
  C.require(!Old || Handles<Object>::remove(Old), "a descriptor that does not exist");
};
/// For the functions whose last argument takes the size of a workspace, of which we use none.
constexpr auto noWorkspace = [](Call &C, auto... Given) {
  C.give(std::get<sizeof...(Given) - 1>(std::tie(Given...)), 0);
};
// NOLINTEND(readability-identifier-naming)

} // namespace waste::dnn

/// The implementation takes the Call, and then the arguments, less a handle that comes first.
#define WASTE_DNN(Name, ...)                                                                       \
  WASTE_EXPORT_INSTANCE(cudnn##Name, waste::dnn::enter<"cudnn" #Name, __VA_ARGS__>)
#define WASTE_DNN_DESCRIPTOR(Name)                                                                 \
  WASTE_DNN(Create##Name##Descriptor, waste::dnn::create)                                          \
  WASTE_DNN(Destroy##Name##Descriptor, waste::dnn::destroy)
