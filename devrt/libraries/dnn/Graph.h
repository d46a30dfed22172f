// A graph of convolutions and pointwise operations. They run one after another, and each virtual
// tensor has memory while they do.
#pragma once

#include "devrt/libraries/dnn/Descriptor.h"

namespace waste::dnn {

class Graph : public std::enable_shared_from_this<Graph> {
public:
  /// Null, with a message, if there is something in it that we cannot run.
  static std::shared_ptr<const Graph> of(const Call &C, const std::vector<DescriptorRef> &Parts);
  /// Refuses a tensor or an operation that is wrong in itself.
  static void checkPart(const Call &C, const Descriptor &Part);

  void submit(Call &C, const std::map<int64_t, In> &Addresses) const;

private:
  struct Node {
    Tensor Layout;
    int64_t Alignment;
    bool IsVirtual, IsByValue;
  };
  using Bound = std::map<int64_t, Tensor>;
  struct Step {
    Shape Inputs;
    int64_t Output;
    std::function<void(const Bound &)> Run;
  };

  int64_t addTensor(const Call &C, const Descriptor &Operation, AttributeName Name);
  void addConvolution(const Call &C, const Descriptor &Operation);
  void addPointwise(const Call &C, const Descriptor &Operation);
  void add(const Call &C, const Descriptor &Operation);
  void sortSteps(const Call &C);

  std::map<int64_t, Node> Nodes;
  std::vector<Step> Steps;
  std::string Lack; ///< The first thing that we cannot run.
};

} // namespace waste::dnn
