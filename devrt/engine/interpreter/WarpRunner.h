// Runs one warp of a decoded kernel, an instruction at a time for all lanes that are at it.
//
// Lanes that a branch parts become separate paths. The path that is least far along runs, so it
// catches up with the others, and paths join again where they come to one instruction. A path that
// must wait, at a barrier, at a warp function or in a loop that polls memory, lets the rest run; so
// lanes may meet from different arms of a branch, and a lock may pass between them.
//
// A call makes a frame for the lanes that call together. Frames lie on the warp's fiber stack.
#pragma once

#include "devrt/engine/exec/Definedness.h"
#include "devrt/engine/exec/Meetings.h"
#include "devrt/engine/exec/Meter.h"
#include "devrt/engine/interpreter/Decoded.h"

#include <span>

namespace waste::interpreter {

class WarpRunner {
public:
  /// The abi::Entry of every decoded kernel.
  static void runWarps(abi::Block *Running, abi::Warp *First, abi::Warp *End);

  static constexpr uint32_t FrameOverhead = 64;

private:
  struct alignas(FrameOverhead) Frame {
    const Function *Code;
    Frame *Caller, *Below;
    const Instruction *Call;
    uint32_t Lanes; ///< Those in it or in its callees.
    uint32_t Depth;

    char *registers() { return reinterpret_cast<char *>(this + 1); }
    char *locals(unsigned Lane) {
      return registers() + Code->RegisterSize + size_t{Lane} * Code->LocalSize;
    }
  };

  enum class Status : uint8_t { Ready, Polling, AtMeeting };

  struct Path {
    Frame *In;
    const Instruction *At;
    uint32_t Lanes;
    Status State = Status::Ready;
  };

  /// A value for each lane.
  using Words = std::array<uint64_t, abi::WarpSize>;

  WarpRunner(const Kernel &Code, abi::Block &Block, abi::Warp &Warp, std::span<char> Stack);

  // WarpRunner.cpp
  void run();
  Path *earliest(Status State);
  uint32_t lanesThatAre(Status State) const;
  void joinPaths();
  void advance(Path &Running);
  bool jump(Path &Running);
  void call(Path &Running);
  void leave(Path &Running);
  void exit(Path &Running);
  Frame *pushFrame(const Function &Callee, const Path &From);
  void release(Frame &Left, uint32_t Lanes);
  void repack(const Path &Running);
  void trace(const Path &Running) const;
  void reportWork();

  const char *read(const Path &Of, Operand From) const {
    return (From.IsConstant ? Code.Constants.data() : Of.In->registers()) + From.Offset;
  }
  Words readWords(const Path &Of, Operand From) const;
  uint64_t readLane(const Path &Of, size_t Argument, unsigned Lane) const;
  void write(const Path &Of, Operand To, const void *Elements);
  /// Gives each lane's result what ValueOf(Lane) returns. It is called for inactive lanes too.
  template <class Word, class Function> void give(const Path &Of, Function ValueOf) {
    Word Elements[abi::WarpSize];
    for (unsigned Lane = 0; Lane < abi::WarpSize; ++Lane)
      Elements[Lane] = ValueOf(Lane);
    write(Of, Of.At->Results[0], Elements);
  }
  /// Names the thread to the runtime's services.
  void select(unsigned Lane);
  void raise(const abi::EventSite &Site, uint32_t Lanes, const Words &First = {},
             const Words &Second = {});

  // Accesses.cpp
  Words addressesOf(const Path &Running) const;
  void access(const Path &Running);
  void accessByLane(const Path &Running);
  void fetch(const Path &Running);
  void resolve(const Path &Running, const Words &Addresses, char **Real);
  void noteWrites(const Path &Running, const Words &Addresses, char *const *Real);
  void fence(const Path &Running);

  // Products.cpp
  struct ProductWords;
  void multiply(const Path &Running);
  void offerFactors(const Path &Running);
  void takeSums(const Path &Running);

  // Services.cpp
  /// Returns whether the path goes on.
  bool serve(Path &Running);
  void serveEachLane(const Path &Running);
  void serveAsync(const Path &Running);
  void raiseMeeting(const Path &Of, const abi::EventSite &Site);
  void arrive(Path &Running);
  void resume(uint32_t Released);
  void noteWaiting();
  bool takeTurn(Path &Running);

  // UndefinedValues.cpp
  class Follower;
  /// Comes before the instruction runs.
  void follow(const Path &Running);
  void followMeeting(const Path &Leaving, uint32_t Released);
  /// From the arguments of From's instruction.
  static void passShadows(const Path &To, std::span<const Operand> Targets, const Path &From);
  void unset(Frame &New);

  const Kernel &Code;
  abi::Block &Block;
  abi::Warp &Warp;
  std::span<char> Stack;
  Frame *Top = nullptr;
  std::array<Path, abi::WarpSize + 1> AllPaths;
  std::span<Path> Paths;
  exec::BlockRunner &Owner;
  exec::Meetings Met;
  /// The shadow of what each lane has brought to a shuffle or a vote.
  std::array<exec::Definedness::Shadow, abi::WarpSize> Offered;
  exec::Journal *const Writes; ///< Null unless the block may be started again.
  uint64_t Work;               ///< Not yet reported. Waiting is none, and drops it.
};

} // namespace waste::interpreter
