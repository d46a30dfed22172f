// The loss of connectionist temporal classification, and its gradient.
//
// A path spells the labels with blanks between and around them, and at each step stays, moves on by
// one, or skips a blank between different labels. One pass sums the paths that lead to each state,
// and the same pass over the reversed problem sums those that lead on from it. Their product is how
// much of the likelihood goes through that state. All of it is in logarithms.
#include "devrt/libraries/dnn/Call.h"
#include "devrt/libraries/dnn/Softmax.h"

#include <numeric>
#include <span>

using namespace waste::dnn;

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnCTCLossStruct {
  bool AppliesSoftmax = false, ClearsUnspelt = true;
};

namespace {

using Settings = cudnnCTCLossDescriptor_t;
using Table = std::vector<Values>;
constexpr int Blank = 0;
constexpr double Never = -std::numeric_limits<double>::infinity();

double logSum(double A, double B) {
  return A == Never ? B : std::max(A, B) + std::log1p(std::exp(-std::abs(A - B)));
}

Table sumPaths(const Table &Chances, const std::vector<int> &States) {
  Table Sums(Chances.size(), Values(States.size(), Never));
  for (size_t Time = 0; Time < Chances.size(); ++Time)
    for (size_t At = 0; At < States.size(); ++At) {
      double Sum = Time == 0 && At < 2 ? 0 : Never;
      const size_t Reach = At >= 2 && States[At] != States[At - 2] ? 2 : std::min<size_t>(At, 1);
      for (size_t Back = 0; Time > 0 && Back <= Reach; ++Back)
        Sum = logSum(Sum, Sums[Time - 1][At - Back]);
      Sums[Time][At] = Sum + Chances[Time][States[At]];
    }
  return Sums;
}

struct Job {
  cudnnCTCLossStruct Asked;
  Tensor Scores, Costs, Gradients;
  bool HasHostLabels = false;

  /// As on a GPU, a sequence that no path spells, or that has no labels, costs 0; a label that no
  /// path uses has its probability as its gradient; and the steps beyond Length get no gradients.
  void runSequence(int64_t Index, std::span<const int> Labels, int Length) const {
    auto StepOf = [&](const Tensor &Whole, int64_t Time) {
      return Whole.narrowed(0, Time, 1).narrowed(1, Index, 1);
    };
    std::vector<int> States{Blank};
    for (const int Label : Labels)
      States.insert(States.end(), {Label, Blank});
    Table Chances(Length);
    for (int Time = 0; Time < Length; ++Time) {
      Values &Own = Chances[Time] = read(StepOf(Scores, Time));
      if (Asked.AppliesSoftmax)
        Own = logSoftmax(Own);
      else
        std::ranges::transform(Own, Own.begin(), [](double Each) { return std::log(Each); });
    }
    const Table Before = sumPaths(Chances, States),
                After =
                    sumPaths({Chances.rbegin(), Chances.rend()}, {States.rbegin(), States.rend()});
    double Total = Never;
    for (size_t Back = 1; Length > 0 && Back <= std::min<size_t>(2, States.size()); ++Back)
      Total = logSum(Total, Before.back()[States.size() - Back]);
    const bool IsSpelt = Total != Never;
    write(Costs.narrowed(0, Index, 1), {IsSpelt && !Labels.empty() ? -Total : 0});
    if (!Gradients.Data)
      return;
    const int64_t Cleared = HasHostLabels ? Length : Scores.Sizes[0];
    for (int Time = 0; !IsSpelt && Asked.ClearsUnspelt && Time < Cleared; ++Time)
      write(StepOf(Gradients, Time), Values(Scores.Sizes[2]));

    for (int Time = 0; IsSpelt && Time < Length; ++Time) {
      Values Through(Scores.Sizes[2], Never), Change(Through.size());
      for (size_t At = 0; !Labels.empty() && At < States.size(); ++At)
        Through[States[At]] =
            logSum(Through[States[At]],
                   Before[Time][At] + After[Length - 1 - Time][States.size() - 1 - At]);
      for (size_t Label = 0; Label < Change.size(); ++Label) {
        const double Chance = std::exp(Chances[Time][Label]),
                     Share = std::exp(Through[Label] - Total - Chances[Time][Label]);
        Change[Label] = Through[Label] == Never ? Chance
                        : Asked.AppliesSoftmax  ? Chance - Share
                                                : -Share / Chance;
      }
      write(StepOf(Gradients, Time), std::move(Change));
    }
  }

  /// What is wrong with them, or null.
  const char *checkLengths(const int *LabelCounts, const int *Lengths) const {
    for (int64_t Index = 0; Index < Scores.Sizes[1]; ++Index)
      if (LabelCounts[Index] < 0 || Lengths[Index] < 0 || Lengths[Index] > Scores.Sizes[0])
        return "a length that is negative, or beyond the last step";
    return nullptr;
  }
  const char *checkLabels(std::span<const int> Labels) const {
    auto IsKnown = [&](int Label) { return Label >= 0 && Label < Scores.Sizes[2]; };
    return std::ranges::all_of(Labels, IsKnown) ? nullptr : "a label outside the alphabet";
  }
  int64_t labelCount(const int *Counts) const {
    return std::reduce(Counts, Counts + Scores.Sizes[1], int64_t{0});
  }

  void run(const int *Labels, const int *LabelCounts, const int *Lengths) const {
    std::vector<int64_t> Starts(Scores.Sizes[1]);
    std::exclusive_scan(LabelCounts, LabelCounts + Starts.size(), Starts.begin(), int64_t{0});
    forEachSlice(Scores, 0b10, [&](int64_t Index) {
      runSequence(Index, {Labels + Starts[Index], size_t(LabelCounts[Index])}, Lengths[Index]);
    });
  }
};

Job jobOf(Call &C, Settings Handle, unsigned Algorithm, Described OfScores, In Scores, Out Costs,
          Described OfGradients, Out Gradients) {
  const Tensor &Layout = C.layout(OfScores);
  C.require(Algorithm <= CUDNN_CTC_LOSS_ALGO_NON_DETERMINISTIC, "an unknown algorithm");
  C.require(Layout.Sizes.size() == 3, "probabilities without 3 dimensions");
  if (Gradients)
    C.requireAlike(Layout, C.layout(OfGradients));
  return {C.get(Handle), C.input("probs", OfScores, Scores),
          C.output("costs", Tensor::packed(Layout.Element, {Layout.Sizes[1]}), Costs),
          Gradients ? C.output("gradients", C.layout(OfGradients), Gradients) : Tensor()};
}

void withHostLabels(Call &C, Described OfScores, In Scores, const int *Labels,
                    const int *LabelCounts, const int *Lengths, Out Costs, Described OfGradients,
                    Out Gradients, unsigned Algorithm, Settings Handle, Out, size_t) {
  Job Asked = jobOf(C, Handle, Algorithm, OfScores, Scores, Costs, OfGradients, Gradients);
  Asked.HasHostLabels = true;
  using waste::libraries::isOnHost;
  C.require(isOnHost(LabelCounts) && isOnHost(Lengths), "lengths that the host cannot read");
  if (const char *Fault = Asked.checkLengths(LabelCounts, Lengths))
    C.require(false, Fault);
  const int64_t Batch = Asked.Scores.Sizes[1], Count = Asked.labelCount(LabelCounts);
  C.require(Count == 0 || isOnHost(Labels), "labels that the host cannot read");
  if (const char *Fault = Asked.checkLabels({Labels, size_t(Count)}))
    C.require(false, Fault);
  C.run([Asked, Labels = std::vector(Labels, Labels + Count),
         LabelCounts = std::vector(LabelCounts, LabelCounts + Batch),
         Lengths = std::vector(Lengths, Lengths + Batch)] {
    Asked.run(Labels.data(), LabelCounts.data(), Lengths.data());
  });
}

void withDeviceLabels(Call &C, unsigned Algorithm, Settings Handle, Described OfScores, In Scores,
                      const int *Labels, const int *LabelCounts, const int *Lengths, Out Costs,
                      Described OfGradients, Out Gradients, size_t, Out) {
  const Job Asked = jobOf(C, Handle, Algorithm, OfScores, Scores, Costs, OfGradients, Gradients);
  auto Integers = [&](const char *Name, const int *Address) {
    const Tensor Layout = Tensor::packed(CUDA_R_32I, {Asked.Scores.Sizes[1]});
    return static_cast<const int *>(C.operand(Name, Layout, Address, Read).Data);
  };
  C.run([=, LabelCounts = Integers("labelLengths", LabelCounts),
         Lengths = Integers("inputLengths", Lengths), Pattern = C.forItsWork()] {
    waste::libraries::LibraryCall Running = Pattern;
    if (const char *Fault = Asked.checkLengths(LabelCounts, Lengths))
      return Running.reportBadArgument(Fault);
    const size_t Count = Asked.labelCount(LabelCounts);
    const int *Real = Running.operand("labels", Labels, Count, Read);
    Running.submit([&] {
      if (const char *Fault = Asked.checkLabels({Real, Count}))
        return Running.reportBadArgument(Fault);
      Asked.run(Real, LabelCounts, Lengths);
    });
  });
}

// NOLINTNEXTLINE(readability-identifier-naming): it stands where functions do.
constexpr auto set = [](Call &C, Settings Handle, cudnnDataType_t Precision, auto... More) {
  const std::array<unsigned, 3> Modes{static_cast<unsigned>(More)...};
  C.require(Precision == CUDNN_DATA_FLOAT || Precision == CUDNN_DATA_DOUBLE,
            "a type other than float or double");
  C.require(Modes[0] <= 1 && Modes[1] <= 1, "an unknown mode");
  C.get(Handle) = {Modes[0] == CUDNN_LOSS_NORMALIZATION_SOFTMAX,
                   Modes[1] == CUDNN_CTC_ZERO_OOB_GRADIENTS};
};

} // namespace

WASTE_DNN_DESCRIPTOR(CTCLoss)
WASTE_DNN(SetCTCLossDescriptor, set)
WASTE_DNN(SetCTCLossDescriptorEx, set)
WASTE_DNN(SetCTCLossDescriptor_v8, set)
WASTE_DNN(SetCTCLossDescriptor_v9, set)
WASTE_DNN(GetCTCLossWorkspaceSize, noWorkspace)
WASTE_DNN(GetCTCLossWorkspaceSize_v8, noWorkspace)
WASTE_DNN(CTCLoss, withHostLabels)
WASTE_DNN(CTCLoss_v8, withDeviceLabels)
