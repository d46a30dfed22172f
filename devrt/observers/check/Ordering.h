// Which accesses of a launch happen before which.
//
// One clock ticks at each barrier, warp function and fence, and whenever another block gets its
// turn. So an access is known by its time and its thread's number, and the time gives its block.
// An earlier access happens before a thread's next one if any of these lies between them:
//
//   nothing but the thread's own program
//   a warp function that both took part in, or a chain of them
//   a barrier of their block, or of the grid
//   a fence, then an atomic or volatile write that this thread has read (see Knowledge.h)
//
// As on a GPU, the reader needs no fence. What one lane learns, its whole warp is taken to know.
#pragma once

#include "devrt/observers/check/Knowledge.h"
#include "devrt/observers/check/Meetings.h"

namespace waste::check {

/// The times that settle most questions for the lanes of one event.
struct Landmarks {
  Time Horizon;   ///< All that came earlier is over.
  Time TurnBegan; ///< All that came later was this block's.
  Time Barrier, WholeWarp;
};

class Ordering : public MeetingObserver {
public:
  explicit Ordering(exec::Grid &Launch) : Launch(Launch) {}

  void onBlockStart(exec::BlockRunner &Started) override;
  void onOrder(const exec::Event &Raised) override;

protected:
  /// Must come before the other questions about an event.
  Landmarks enter(const exec::Event &Raised);

  Time now() const { return Now; }
  bool hasSeenFence() const { return Facts.size() != 0; }
  uint64_t blockAt(Time Then) const;
  bool happensBefore(Time Then, uint32_t Thread, const exec::Event &Access, unsigned Lane);

  bool hasBlockScope(const exec::Event &Access, unsigned Lane);
  /// For an access that is atomic or volatile.
  void communicate(const exec::Event &Access);

  exec::Grid &Launch;

private:
  using Node = Knowledge::Node;

  /// For each lane of a warp, when it last heard from each other lane. Old times do no harm.
  struct LaneClocks {
    Time Times[abi::WarpSize][abi::WarpSize];
  };
  struct WarpState {
    Time WholeWarp, AnyLanes; ///< Of its last warp function for all lanes, and for any.
    uint32_t InBlockScope;
    Node Learnt, LastHeard;
    Node ForBlock, ForDevice; ///< What its fences have made ready to pass on.
  };
  struct BlockState {
    uint64_t Number;
    Time Barrier;
    std::array<WarpState, MaxWarps> Warps;
    std::array<std::unique_ptr<LaneClocks>, MaxWarps> Heard;
  };
  /// What a read of one address learns.
  struct Message {
    Node ForDevice, ForBlock;
    uint64_t Block;
  };

  void onBarrierOpens(const exec::Event &Raised) override;
  void onLanesMeet(const exec::Event &Raised, uint32_t Group, uint32_t Mask) override;
  WarpState &warpOf(const exec::Event &Raised) { return Running->Warps[Raised.Warp]; }
  Node knowledgeOf(const exec::Event &Raised);
  void fence(const exec::Event &Raised, bool IsForDevice);
  void passThrough(const exec::Event &Barrier, uint64_t Key);
  void learn(WarpState &Warp, Node News);
  void forgetAll();

  Time Now = 1, Horizon = 1;
  uint64_t GridBarriers = 0;
  PerBlock<BlockState> Blocks;
  const exec::BlockRunner *LastRunner = nullptr;
  BlockState *Running = nullptr;
  std::vector<std::pair<Time, uint64_t>> Turns; ///< When each began, and its block.
  Knowledge Facts;
  std::unordered_map<uint64_t, Message> Messages;
};

} // namespace waste::check
