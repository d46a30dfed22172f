// Describes a graph for Graphviz. A graph within another is a cluster of its own.
#include "devrt/core/graph/Graph.h"

#include "devrt/base/report/Wording.h"
#include "devrt/memory/Allocation.h"

#include <iomanip>
#include <sstream>

namespace waste::graph {
namespace {

std::string address(const void *Pointer) { return report::hex(memory::addressOf(Pointer)); }

class DotWriter {
public:
  explicit DotWriter(unsigned Flags)
      : Flags((Flags & cudaGraphDebugDotFlagsVerbose) != 0 ? ~0U : Flags) {}

  std::string write(const Graph &Whole) {
    Text << "digraph dot {\n";
    writeCluster(Whole, numberOf(Whole));
    Text << "}\n";
    return Text.str();
  }

private:
  size_t numberOf(const Graph &Part) {
    return Numbers.try_emplace(&Part, Numbers.size() + 1).first->second;
  }

  std::string detail(unsigned Flag, const std::string &Line) const {
    return (Flags & Flag) != 0 ? ", " + Line : "";
  }

  std::string labelOf(const Node &Each) {
    const cudaGraphNodeParams &Params = Each.What.Params;
    std::string Bodies;
    for (const auto &Body : Each.Bodies)
      Bodies += " graph_" + std::to_string(numberOf(*Body));
    switch (Params.type) {
    case cudaGraphNodeTypeKernel:
      if (const module::KernelLaunch *Launch = Each.What.launch())
        return Launch->Kernel.kernel().DisplayName +
               detail(cudaGraphDebugDotFlagsKernelNodeParams,
                      "grid " + report::triple(Launch->Shape.Grid) + ", block " +
                          report::triple(Launch->Shape.Block) + ", shared " +
                          std::to_string(Launch->Shape.DynamicSharedSize));
      return Each.What.Work->name();
    case cudaGraphNodeTypeMemcpy: {
      const cudaMemcpy3DParms &Copy = Params.memcpy.copyParams;
      const size_t Size = Copy.extent.width * Copy.extent.height * Copy.extent.depth;
      return "MEMCPY" + detail(cudaGraphDebugDotFlagsMemcpyNodeParams,
                               std::to_string(Size) + " from " + address(Copy.srcPtr.ptr) + " to " +
                                   address(Copy.dstPtr.ptr));
    }
    case cudaGraphNodeTypeMemset:
      return "MEMSET" +
             detail(cudaGraphDebugDotFlagsMemsetNodeParams,
                    report::counted(Params.memset.width * Params.memset.height, "element") +
                        " of " + report::hex(Params.memset.value) + " at " +
                        address(Params.memset.dst));
    case cudaGraphNodeTypeHost:
      return "HOST" +
             detail(cudaGraphDebugDotFlagsHostNodeParams, "data " + address(Params.host.userData));
    case cudaGraphNodeTypeWaitEvent:
      return "EVENT_WAIT" +
             detail(cudaGraphDebugDotFlagsEventNodeParams, address(Params.eventWait.event));
    case cudaGraphNodeTypeEventRecord:
      return "EVENT_RECORD" +
             detail(cudaGraphDebugDotFlagsEventNodeParams, address(Params.eventRecord.event));
    case cudaGraphNodeTypeMemAlloc:
      return "MEM_ALLOC, " + report::counted(Params.alloc.bytesize, "byte");
    case cudaGraphNodeTypeMemFree:
      return "MEM_FREE";
    case cudaGraphNodeTypeGraph:
      return "GRAPH" + Bodies;
    case cudaGraphNodeTypeConditional:
      return std::array{"IF", "WHILE", "SWITCH"}[Params.conditional.type] + Bodies;
    default:
      return "EMPTY";
    }
  }

  void writeCluster(const Graph &Part, size_t Number) {
    const std::string Name = "graph_" + std::to_string(Number);
    std::unordered_map<cudaGraphNode_t, std::string> Names;
    Text << "subgraph cluster_" << Number << " {\nlabel=" << std::quoted(Name) << ";\n";
    for (const auto &Each : Part.nodes()) {
      const std::string Own = Name + "_node_" + std::to_string(Names.size());
      Names[Each->handle()] = Own;
      const std::string Label =
          labelOf(*Each) + detail(cudaGraphDebugDotFlagsHandles, "node " + address(Each->handle()));
      Text << Own << " [shape=box label=" << std::quoted(Label);
      // Programs search the file for a kernel's mangled name.
      if (const module::KernelLaunch *Launch = Each->What.launch())
        Text << " tooltip=" << std::quoted(Launch->Kernel.kernel().Name);
      Text << "];\n";
    }
    for (const auto &Each : Part.nodes())
      for (const stream::Dependency &Edge : Each->Dependencies)
        Text << Names[Edge.Node] << " -> " << Names[Each->handle()] << ";\n";
    Text << "}\n";
    for (const auto &Each : Part.nodes())
      for (const auto &Body : Each->Bodies)
        writeCluster(*Body, numberOf(*Body));
  }

  const unsigned Flags;
  std::ostringstream Text;
  std::map<const Graph *, size_t> Numbers;
};

} // namespace

std::string toDot(const Graph &Whole, unsigned Flags) { return DotWriter(Flags).write(Whole); }

} // namespace waste::graph
