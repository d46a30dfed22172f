// A kernel as the interpreter runs it: steps whose registers are places in memory, whose operations
// are functions, and whose accesses have the sites that the runtime's services expect.
#pragma once

#include "devrt/base/abi/AsyncABI.h"
#include "devrt/base/abi/ValueABI.h"
#include "devrt/engine/interpreter/LaneFunctions.h"
#include "devrt/ptx/Program.h"

#include <deque>
#include <map>
#include <memory>

namespace waste::interpreter {

struct Operand {
  uint32_t Offset; ///< In the frame, or among the kernel's constants.
  uint8_t Bytes;   ///< For each lane.
  bool IsConstant;
};

/// The most that a LaneFunction takes.
constexpr size_t MaxArguments = 12;

struct Sites {
  abi::Site Place{};
  abi::EventSite Arrival{}, Departure{};
  abi::AsyncSite Async{};
};

/// What a lane keeps in a register for each loop that may wait. Such a loop begins with a
/// Service::Yield whose result is that register, and whose arguments are the loop's state.
struct TurnCount {
  uint32_t Turns, Due;
};

struct Instruction {
  ptx::Action What;
  uint32_t Index; ///< As in the step, but a jump's is an instruction and an address's an offset.
  uint32_t Rank;  ///< Of the lanes that can run, those at the lowest go first.
  LaneFunction Compute = nullptr; ///< A load that has one is a fetch, and its Index is a window.
  std::vector<Operand> Results, Arguments;
  const Sites *At = nullptr;
  const ptx::Step *Source = nullptr;
  /// A plain load or store of 4 or 8 bytes in one piece, through a window and with no event.
  bool MovesWords = false;
  uint16_t Work = 0;      ///< For exec::Meter.
  uint32_t ValueSite = 0; ///< An index in Kernel::ValueSites.
};

/// A frame has the registers, and then each lane's local memory.
struct Function {
  std::vector<Instruction> Instructions;
  std::vector<Operand> Parameters;
  uint32_t RegisterSize = 0, LocalSize = 0;
  /// Where a kernel's local variable lies, if it has just one.
  uint32_t SoleLocal = 0;
  /// If values are followed, the registers end here, and their shadows take three times as much.
  uint32_t ShadowOffset = 0;

  uint64_t frameSize() const { return RegisterSize + uint64_t{LocalSize} * abi::WarpSize; }
};

/// As an abi::Code, it is vector code that assumes nothing of the block's shape.
struct Kernel : abi::Code {
  const ptx::Program *Source = nullptr;
  std::vector<Function> Functions;  ///< The entry is the first.
  std::deque<ptx::Function> Marked; ///< Those of Source that the checks have added steps to.
  std::vector<char> Constants;
  std::vector<abi::SharedVariable> SharedVariables;
  std::deque<Sites> AllSites;
  std::map<const ptx::Place *, abi::InlinedCall> Calls;
  /// Empty unless values are followed. The one at VariableSite stands for all variables.
  std::vector<abi::ValueSite> ValueSites;
  static constexpr uint32_t VariableSite = abi::FixedValueSites;
  bool RaisesEvents = false, FollowsValues = false, Traces = false;
  bool Repeats = false; ///< Whether it has a loop, or recursion.
};

/// Null, with the reason in Problem, if the kernel can run in no engine.
std::unique_ptr<Kernel> decode(const ptx::Program &Whole, std::string &Problem);

} // namespace waste::interpreter
