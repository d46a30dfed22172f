// PTX once its instructions are expanded into steps, which is the form that every engine reads.
//
//   @%p1 mad.wide.u32 %rd2, %r1, 4, %rd1;    =>    Compute t0 = Xor %p1, true
//                                                  Jump    L0 if t0
//                                                  Resize  t1 = %r1
//                                                  Compute t2 = Multiply t1, 4
//                                                  Compute t3 = Add t2, %rd1
//                                                  Resize  %rd2 = t3
//                                                  Label   L0
//
// Instructions and their modifiers, of which there are thousands of combinations, end here. An
// engine needs only the few actions below, and the C++ functions of Operations.def.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/ptx/Problem.h"
#include "devrt/ptx/Type.h"

#include <deque>
#include <memory>
#include <vector>

namespace waste::ptx {

/// An index in Function::Registers.
using Register = uint32_t;

struct RegisterInfo {
  enum class Role : uint8_t {
    Variable,
    Temporary, ///< Has one step that writes it, which comes before all that read it.
    Constant,
  };

  uint8_t Bits; ///< 1, 8, 16, 32, 64 or 128. Registers have no other type.
  Role Kind;
  uint64_t Constant = 0;
};

enum class Action : uint8_t {
  Compute, ///< Index is that of an operation.
  Resize,  ///< Copies, cutting off or adding zeros as need be.
  SignExtend,
  Pack, ///< The first argument is the lowest part.
  Unpack,

  // These give generic addresses.
  VariableAddress, ///< Of Program::Variables[Index].
  LocalAddress,    ///< Of Function::Locals[Index].
  ParamsAddress,   ///< Of the kernel's parameters.

  // The first argument is the address. Several values lie side by side and are aligned as one.
  Load,
  Store,
  Atomic, ///< Index is an Update. Gives the old value.
  Fence,

  Label, ///< Index is its number.
  Jump,  ///< To the label Index, if there is no argument or it is true.
  Call,  ///< Program::Functions[Index].
  Return,
  Service, ///< Index is a Service.
};

enum class Update : uint8_t {
  Add,
  FloatAdd,
  And,
  Or,
  Xor,
  UnsignedMin,
  UnsignedMax,
  SignedMin,
  SignedMax,
  Exchange,
  CompareExchange,
};

enum class Order : uint8_t { Weak, Volatile, Relaxed, Acquire, Release, Both, Sequential };

struct AccessMode {
  int64_t Offset = 0; ///< Added to the address.
  /// A shared address has 32 bits, and counts from Service::SharedBase. Any other is generic.
  Space Where = Space::Generic;
  Order Ordering = Order::Weak;
  bool HasBlockScope = false;
  bool IsReadOnly = false;   ///< The kernel promises not to write what it loads.
  bool IsByQuads = false;    ///< Each four lanes of the warp take four consecutive words.
  uint16_t SpareThreads = 0; ///< As in abi::EventSite. It follows from the steps.
};

/// Those with a symbol mean what headers/waste/primitives.def or the C library says of it.
enum class Service : uint8_t {
#define SERVICE(Id, Symbol, Result) Id,
#include "devrt/ptx/Services.def"
};

struct Place {
  uint32_t File = 0; ///< An index in Program::Files.
  uint32_t Line = 0, Column = 0;
  std::shared_ptr<const Place> InlinedAt{};
};

struct Step {
  Action What;
  uint32_t Index = 0;
  std::vector<Register> Results, Arguments;
  AccessMode Mode;
  Place At;
  std::string_view Source; ///< The instruction, on its first step only.
};

struct Local {
  uint32_t Size, Alignment;
  bool IsParameter;
};

/// A register that an `asm` statement shares with the code around it.
struct OuterRegister {
  std::string Name;
  Register Inner;
};

struct Function {
  std::string Name, DisplayName;
  Place At;
  bool IsKernel = false;
  std::vector<abi::Parameter> KernelParameters;
  uint32_t MaxThreads = 0, MaxClusterSize = 0;
  abi::Dim3 Block{}, Cluster{}; ///< The only shapes that it may be launched with, or zeros.
  bool NeedsCluster = false;

  /// Parameters and results of any size travel in pieces that fit registers.
  std::vector<Register> Parameters;
  std::vector<uint8_t> ResultBits;

  std::vector<RegisterInfo> Registers;
  std::vector<OuterRegister> Outer;
  std::vector<Local> Locals;
  uint32_t LabelCount = 0;
  std::vector<Step> Steps;

  std::optional<Problem> Flaw; ///< With one, the function cannot run.
};

struct Variable {
  std::string Name, DisplayName;
  Space Where = Space::Global;
  uint64_t Size = 0;
  uint32_t Alignment = 1;
  bool IsManaged = false;
  bool IsDefined = true; ///< If not, it is dynamic shared memory or belongs to the CUDA source.
  uint32_t Slot = 0;     ///< Its index in abi::Image::Variables, unless it is shared.
};

/// That of CUDA 13.5.
constexpr uint32_t NewestVersion = 95;

/// A kernel, which is the first function, with all that it calls and all the variables they name.
struct Program {
  std::vector<std::string> Files;
  std::deque<Variable> Variables;
  std::vector<Function> Functions;

  /// Differs for any two programs that may compile to different code.
  std::string fingerprint() const;
};

} // namespace waste::ptx
