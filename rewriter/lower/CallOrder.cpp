#include "rewriter/lower/CallOrder.h"

#include "rewriter/lower/Program.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace {

/// LLVM's own call graph is always that of a whole module.
struct CallNode {
  Function *Code = nullptr;
  SmallVector<CallNode *> Callees;
};

} // namespace

template <> struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = CallNode **;
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  // NOLINTBEGIN(readability-identifier-naming)
  static ChildIteratorType child_begin(NodeRef Node) { return Node->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef Node) { return Node->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace waste {

CallOrder callOrderOf(ArrayRef<Function *> Roots) {
  const SmallVector<Function *> Reached = reachableFunctions(Roots);
  std::vector<CallNode> Nodes(Reached.size());
  DenseMap<Function *, CallNode *> NodeOf;
  CallNode Outside;
  for (auto [F, Node] : zip(Reached, Nodes)) {
    Node.Code = F;
    Outside.Callees.push_back(NodeOf[F] = &Node);
  }
  for (CallNode &Node : Nodes)
    for (Instruction &I : instructions(Node.Code))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (CallNode *Callee = NodeOf.lookup(Call->getCalledFunction()))
          Node.Callees.push_back(Callee);

  CallOrder Order;
  for (auto Group = scc_begin(&Outside); !Group.isAtEnd(); ++Group)
    for (const CallNode *Node : *Group)
      if (Node->Code) {
        Order.CalleesFirst.push_back(Node->Code);
        if (Group.hasCycle())
          Order.Recursive.insert(Node->Code);
      }
  return Order;
}

} // namespace waste
