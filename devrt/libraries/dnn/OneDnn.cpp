// The plug-in that convolves with oneDNN, which is large, and so is loaded at the first
// convolution. oneDNN chooses its layouts, and tensors that have others are reordered through a
// workspace.
#include "devrt/libraries/dnn/Convolution.h"

#include <dnnl.hpp>
#include <map>
#include <mutex>
#include <omp.h>
#include <optional>

namespace waste::dnn {
namespace {

using dnnl::memory;

constexpr size_t MostPlans = 1024, Alignment = 64;

const dnnl::engine &engine() {
  static const auto &Only = *new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return Only;
}

/// Filters get an axis for their groups.
memory::desc layoutOf(const Operands &Given, Role Which, bool IsChosen) {
  const Tensor &Own = Given[Which];
  Shape Sizes = Own.Sizes, Strides = Own.Strides;
  if (const int64_t Groups = groupsOf(Given); Which == Filters && Groups > 1) {
    Sizes[0] /= Groups;
    Strides.insert(Strides.begin(), Strides[0] * Sizes[0]);
    Sizes.insert(Sizes.begin(), Groups);
  }
  return IsChosen ? memory::desc(Sizes, memory::data_type::f32, memory::format_tag::any)
                  : memory::desc(Sizes, memory::data_type::f32, Strides);
}

template <class Primitive, class... Hint>
Primitive::primitive_desc describe(const auto &Operation, const Hint &...Forward) {
  dnnl::primitive_attr Settings;
  Settings.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return std::apply(
      [&](const auto &...Parts) -> Primitive::primitive_desc {
#if DNNL_VERSION_MAJOR >= 3
        return {engine(), Parts..., Forward..., Settings};
#else
        return {typename Primitive::desc(Parts...), Settings, engine(), Forward...};
#endif
      },
      Operation);
}

class Plan {
public:
  Plan(const Window &Taps, Role Target, const Operands &Given, bool KeepsImages) : Target(Target) {
    Shape Gaps = Taps.Dilations;
    for (int64_t &Each : Gaps)
      --Each;
    const std::tuple Common(dnnl::algorithm::convolution_direct,
                            layoutOf(Given, Images, !KeepsImages), layoutOf(Given, Filters, true),
                            layoutOf(Given, Results, !KeepsImages), Taps.Strides, Gaps,
                            Taps.PaddingBefore, Taps.PaddingAfter);
    const auto Forward = describe<dnnl::convolution_forward>(
        std::tuple_cat(std::tuple(dnnl::prop_kind::forward_training), Common));
    if (Target == Results) {
      Arguments = {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST};
      adopt<dnnl::convolution_forward>(Forward, Given);
    } else if (Target == Images) {
      Arguments = {DNNL_ARG_DIFF_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_DST};
      using Kind = dnnl::convolution_backward_data;
      adopt<Kind>(describe<Kind>(Common, Forward), Given);
    } else {
      Arguments = {DNNL_ARG_SRC, DNNL_ARG_DIFF_WEIGHTS, DNNL_ARG_DIFF_DST};
      using Kind = dnnl::convolution_backward_weights;
      adopt<Kind>(describe<Kind>(Common, Forward), Given);
    }
  }

  void run(const Operands &Given, std::vector<char> &Workspace) const {
    if (Workspace.size() < Bytes + Alignment)
      Workspace = std::vector<char>(Bytes + Alignment);
    char *Room = Workspace.data() + -reinterpret_cast<uintptr_t>(Workspace.data()) % Alignment;
    dnnl::stream Queue(engine());
    std::unordered_map<int, memory> Bound{{DNNL_ARG_SCRATCHPAD, {Scratchpad, engine(), Room}}};
    std::array<memory, 3> Programs;
    for (const Role Each : {Images, Filters, Results}) {
      const Passage &Way = Ways[Each];
      Programs[Each] = {Way.Programs, engine(), Given[Each].Data};
      memory &Used = Bound[Arguments[Each]];
      Used = Way.Reorder ? memory(Way.Chosen, engine(), Room + Way.Offset) : Programs[Each];
      if (Way.Reorder && Each != Target)
        Way.Reorder->execute(Queue, Programs[Each], Used);
    }
    Work.execute(Queue, Bound);
    if (const auto &Reorder = Ways[Target].Reorder)
      Reorder->execute(Queue, Bound[Arguments[Target]], Programs[Target]);
    Queue.wait();
  }

  bool IsReferenceCode = false;

private:
  struct Passage {
    memory::desc Programs, Chosen;
    std::optional<dnnl::reorder> Reorder;
    size_t Offset = 0;
  };

  template <class Primitive>
  void adopt(const Primitive::primitive_desc &Found, const Operands &Given) {
    auto Reserve = [&](const memory::desc &For) {
      return std::exchange(Bytes, Bytes + (For.get_size() + Alignment) / Alignment * Alignment);
    };
    Work = Primitive(Found);
    IsReferenceCode = std::string_view(Found.impl_info_str()).starts_with("ref");
    Scratchpad = Found.scratchpad_desc();
    Reserve(Scratchpad);
    for (const Role Each : {Images, Filters, Results}) {
      Passage &Way = Ways[Each];
      Way.Programs = layoutOf(Given, Each, false);
      Way.Chosen = Found.query_md(dnnl::query::exec_arg_md, Arguments[Each]);
      if (Way.Programs == Way.Chosen)
        continue;
      Way.Offset = Reserve(Way.Chosen);
      Way.Reorder.emplace(
          dnnl::reorder::primitive_desc(engine(), Each == Target ? Way.Chosen : Way.Programs,
                                        engine(), Each == Target ? Way.Programs : Way.Chosen));
    }
  }

  Role Target;
  std::array<int, 3> Arguments{};
  std::array<Passage, 3> Ways;
  dnnl::primitive Work;
  memory::desc Scratchpad;
  size_t Bytes = 0;
};

/// Reordering the images does not pay if their channels come last, or if the window is one pixel.
std::shared_ptr<const Plan> planFor(const Window &Taps, Role Target, const Operands &Given) {
  const bool HaveChannelsLast = Given[Images].Strides[1] == 1 && Given[Results].Strides[1] == 1;
  auto IsOne = [](int64_t Each) { return Each == 1; };
  if (HaveChannelsLast ||
      (std::ranges::all_of(Taps.Sizes, IsOne) && std::ranges::all_of(Taps.Strides, IsOne)))
    if (auto Direct = std::make_shared<Plan>(Taps, Target, Given, true); !Direct->IsReferenceCode)
      return Direct;
  return std::make_shared<Plan>(Taps, Target, Given, false);
}

struct Cache {
  std::mutex Lock;
  std::map<std::tuple<Window, Role, std::vector<Shape>>, std::shared_ptr<const Plan>> Plans;
  std::vector<char> SpareWorkspace; ///< Fresh pages would cost as much as the reordering.
};

} // namespace

bool wasteConvolveWithOneDnn(const Window &Taps, Role Target, const Operands &Given,
                             int Threads) try {
  static Cache &Known = *new Cache;
  omp_set_num_threads(Threads);
  std::vector<Shape> Layouts;
  for (const Tensor &Each : Given)
    Layouts.insert(Layouts.end(), {Each.Sizes, Each.Strides});

  std::unique_lock Guard(Known.Lock);
  if (Known.Plans.size() >= MostPlans)
    Known.Plans.clear();
  std::shared_ptr<const Plan> &Entry = Known.Plans[{Taps, Target, Layouts}];
  if (!Entry)
    Entry = planFor(Taps, Target, Given);
  const std::shared_ptr<const Plan> Chosen = Entry;
  std::vector<char> Workspace = std::exchange(Known.SpareWorkspace, {});
  Guard.unlock();
  Chosen->run(Given, Workspace);
  Guard.lock();
  Known.SpareWorkspace = std::move(Workspace);
  return true;
} catch (const dnnl::error &) {
  return false;
}

} // namespace waste::dnn
