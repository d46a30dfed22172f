#include "devrt/observers/profile/Summary.h"

#include "devrt/base/report/TextPrinter.h"
#include "devrt/base/report/Wording.h"
#include "devrt/observers/profile/Advice.h"

#include <algorithm>
#include <numeric>

namespace waste::profile {
namespace {

constexpr size_t MostKernels = 12, MostLines = 5, LongestName = 32;

using Row = std::array<std::string, 8>;

Count sumOfAll(const LineCounts &Counts) {
  return std::accumulate(Counts.begin(), Counts.end(), Count{});
}

std::string shortened(const std::string &Name) {
  constexpr std::string_view Dots = "...";
  return Name.size() <= LongestName ? Name : Name.substr(0, LongestName - Dots.size()).append(Dots);
}

Row rowOf(const KernelCounts &Kernel) {
  const LineCounts Totals = Kernel.totals();
  const Count Global = Totals[GlobalLoad] + Totals[GlobalStore], All = sumOfAll(Totals);
  return {shortened(Kernel.Name) + (Kernel.IsApproximate ? "*" : ""),
          std::to_string(Kernel.Launches),
          Global.Requests ? decimal(Global.perRequest(Global.Total)) : "-",
          std::to_string(Totals[SharedLoad].Excess + Totals[SharedStore].Excess),
          std::to_string(Totals[Branch].Excess),
          All.Requests ? decimal(All.perRequest(All.Lanes)) : "-",
          std::to_string(Totals[Atomic].Requests),
          std::to_string(Totals[Barrier].Requests)};
}

std::string formatTable(std::span<const Row> Rows) {
  std::array<size_t, std::tuple_size_v<Row>> Widths{};
  for (const Row &Cells : Rows)
    for (size_t I = 0; I < Cells.size(); ++I)
      Widths[I] = std::max(Widths[I], Cells[I].size());
  std::string Text;
  for (const Row &Cells : Rows) {
    Text.append(Cells[0]).append(Widths[0] - Cells[0].size(), ' ');
    for (size_t I = 1; I < Cells.size(); ++I)
      Text.append(2 + Widths[I] - Cells[I].size(), ' ').append(Cells[I]);
    Text.erase(Text.find_last_not_of(' ') + 1) += '\n';
  }
  return Text;
}

std::string formatKernels(std::span<const KernelCounts> Kernels) {
  std::multimap<uint64_t, const KernelCounts *, std::greater<>> ByCost;
  for (const KernelCounts &Kernel : Kernels)
    ByCost.emplace(sumOfAll(Kernel.totals()).Total, &Kernel);
  std::vector<Row> Rows = {
      {"", "", "sectors", "bank", "divergent", "active", "", ""},
      {"kernel", "launches", "a request", "conflicts", "branches", "lanes", "atomics", "barriers"}};
  for (const size_t Most = Rows.size() + MostKernels; const auto &[Total, Kernel] : ByCost)
    if (Rows.size() < Most)
      Rows.push_back(rowOf(*Kernel));
  std::string Text = formatTable(Rows);
  if (Kernels.size() > MostKernels)
    Text += "and " + report::counted(Kernels.size() - MostKernels, "lighter kernel") + "\n";
  if (std::ranges::any_of(Kernels, &KernelCounts::IsApproximate))
    Text += "* ran a thread at a time, at least in part, so its warps were pieced together\n";
  return Text;
}

std::string formatAdvice(const Advice &Given, const KernelCounts &Kernel) {
  const auto &[File, Number] = Given.Place;
  std::string Text = File + ":" + std::to_string(Number) + ": in kernel '" +
                     shortened(Kernel.Name) + "', " + Given.Problem + "\n";
  if (const std::optional<std::string> Source = report::readLine({File, Number}))
    Text += "      | " +
            Source->substr(std::min(Source->find_first_not_of(" \t"), Source->size())) + "\n";
  return Text + "  try: " + Given.Remedy + "\n";
}

} // namespace

std::string formatSummary(std::span<const KernelCounts> Kernels) {
  if (Kernels.empty())
    return "wastecc: profile: no kernel ran\n";
  std::string Text = "wastecc: profile: counts of what a GPU's warps would do, not times\n" +
                     formatKernels(Kernels) + "\n";
  const std::vector<Advice> All = adviceOn(Kernels);
  for (const Advice &Given : std::span(All).first(std::min(All.size(), MostLines)))
    Text += formatAdvice(Given, Kernels[Given.Kernel]);
  if (All.size() > MostLines)
    Text +=
        "and " + std::to_string(All.size() - MostLines) + " more; --profile=FILE.html shows all\n";
  return All.empty() ? Text + "No line stands out.\n" : Text;
}

} // namespace waste::profile
