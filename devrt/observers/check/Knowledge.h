// What threads have learnt of each other's accesses through fences and atomic operations.
//
// A vector clock would need an entry for each thread of the grid, copied at each atomic operation.
// Instead, each fence adds a fact to a graph, and a thread's knowledge is one node of it: all the
// facts that can be reached from there. Passing knowledge on costs one new node at most.
//
// A question walks the graph from the newest node back, and stops at the time of the access that it
// asks about. The walk is kept for the next question from the same node. Where answers would take
// too long, they become "yes", so the check can miss a race but not invent one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <queue>
#include <unordered_map>
#include <vector>

namespace waste::check {

using Time = uint64_t;

/// The accesses before one fence: those of its lanes, and those that a barrier or a warp function
/// had put before them.
struct Fact {
  uint64_t Block;
  uint32_t Warp, Lanes;
  Time LastBarrier, LastWarpFunction;
};

class Knowledge {
public:
  /// 0 knows nothing.
  using Node = uint32_t;

  Node add(Node Known, const Fact &New, Time Now);
  Node join(Node First, Node Second, Time Now);

  /// Whether Known includes what a thread did at time Then.
  bool covers(Node Known, uint64_t Block, uint32_t Thread, Time Then);

  size_t size() const { return Nodes.size() - 1; }

private:
  struct Entry {
    Fact What;
    Time Made;
    std::array<Node, 2> Parents;
  };

  struct Walk {
    Node Root = 0, Last = 0;
    std::priority_queue<Node> Frontier;
    std::unordered_map<uint64_t, std::vector<Node>> FactsByBlock;
  };

  bool shows(Node Known, uint32_t Thread, Time Then) const;

  std::vector<Entry> Nodes{1};
  Walk Current;
  int64_t Credit = 1 << 20;
};

} // namespace waste::check
