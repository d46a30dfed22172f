#include "devrt/observers/check/Knowledge.h"

#include "devrt/base/abi/KernelABI.h"

namespace waste::check {

/// Each node and each question pays for this many steps of a walk.
constexpr int64_t StepsEarned = 32;

Knowledge::Node Knowledge::add(Node Known, const Fact &New, Time Now) {
  Credit += StepsEarned;
  Nodes.push_back({New, Now, {Known, 0}});
  return size();
}

Knowledge::Node Knowledge::join(Node First, Node Second, Time Now) {
  auto [Older, Newer] = std::minmax(First, Second);
  const std::array<Node, 2> &Parents = Nodes[Newer].Parents;
  if (Older == 0 || Older == Newer || Older == Parents[0] || Older == Parents[1])
    return Newer;
  Node Joined = add(Newer, {}, Now);
  Nodes[Joined].Parents[1] = Older;
  return Joined;
}

bool Knowledge::shows(Node Known, uint32_t Thread, Time Then) const {
  const Fact &What = Nodes[Known].What;
  if (Then < What.LastBarrier)
    return true;
  if (Thread / abi::WarpSize != What.Warp)
    return false;
  bool Fenced = What.Lanes >> Thread % abi::WarpSize & 1;
  return Then < (Fenced ? Nodes[Known].Made : What.LastWarpFunction);
}

bool Knowledge::covers(Node Known, uint64_t Block, uint32_t Thread, Time Then) {
  if (Nodes[Known].Made <= Then)
    return false;
  Credit += StepsEarned;
  if (Current.Root != Known) {
    Current = {};
    Current.Frontier.push(Current.Root = Known);
  }
  for (Node Seen : Current.FactsByBlock[Block])
    if (--Credit < 0 || shows(Seen, Thread, Then))
      return true;

  while (!Current.Frontier.empty() && Nodes[Current.Frontier.top()].Made > Then) {
    if (--Credit < 0)
      return true;
    Node Next = Current.Frontier.top();
    Current.Frontier.pop();
    if (Next == Current.Last)
      continue;
    Current.Last = Next;
    for (Node Parent : Nodes[Next].Parents)
      if (Parent)
        Current.Frontier.push(Parent);
    if (const Fact &What = Nodes[Next].What; What.Lanes) {
      Current.FactsByBlock[What.Block].push_back(Next);
      if (What.Block == Block && shows(Next, Thread, Then))
        return true;
    }
  }
  return false;
}

} // namespace waste::check
