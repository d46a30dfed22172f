#include "devrt/base/options/Cards.h"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

namespace waste {

// clang-format off
constexpr Card Cards[] = {
//                                        cc     MiB  SMs clock memory   bus      L2 threads blocks regs shared block fp64
  {"8800gtx", "GeForce 8800 GTX",         10,    768,  16, 1350,   900,  384,      0,  768,  8,   8192,  16,  16,  0},
  {"g210",    "GeForce 210",              12,    512,   2, 1402,   500,   64,      0, 1024,  8,  16384,  16,  16,  0},
  {"gtx280",  "GeForce GTX 280",          13,   1024,  30, 1296,  1107,  512,      0, 1024,  8,  16384,  16,  16,  8},
  {"gtx480",  "GeForce GTX 480",          20,   1536,  15, 1401,  1848,  384,    768, 1536,  8,  32768,  48,  48,  8},
  {"k80",     "Tesla K80",                37,  12288,  13,  824,  2505,  384,   1536, 2048, 16, 131072, 112,  48,  3},
  {"gtx1080", "NVIDIA GeForce GTX 1080",  61,   8192,  20, 1733,  5005,  256,   2048, 2048, 32,  65536,  96,  48, 32},
  {"v100",    "Tesla V100-SXM2-16GB",     70,  16384,  80, 1530,   877, 4096,   6144, 2048, 32,  65536,  96,  96,  2},
  {"t4",      "Tesla T4",                 75,  16384,  40, 1590,  5001,  256,   4096, 1024, 16,  65536,  64,  64, 32},
  {"a100",    "NVIDIA A100-SXM4-40GB",    80,  40960, 108, 1410,  1215, 5120,  40960, 2048, 32,  65536, 164, 163,  2},
  {"rtx3090", "NVIDIA GeForce RTX 3090",  86,  24576,  82, 1695,  9751,  384,   6144, 1536, 16,  65536, 100,  99, 64},
  {"rtx4090", "NVIDIA GeForce RTX 4090",  89,  24576, 128, 2520, 10501,  384,  73728, 1536, 24,  65536, 100,  99, 64},
  {"h100",    "NVIDIA H100 80GB HBM3",    90,  81920, 132, 1980,  2619, 5120,  51200, 2048, 32,  65536, 228, 227,  2},
  {"b200",    "NVIDIA B200",             100, 184320, 148, 1965,  3996, 7680, 129024, 2048, 32,  65536, 228, 227,  2},
  {"rtx5090", "NVIDIA GeForce RTX 5090", 120,  32768, 170, 2407, 14001,  512,  98304, 1536, 24,  65536, 100,  99, 64},
};
// clang-format on

std::string Card::capabilityText() const {
  return std::to_string(Capability / 10) + "." + std::to_string(Capability % 10);
}

std::span<const Card> cards() { return Cards; }

const Card *findCard(std::string_view Name) {
  auto Lower = [](unsigned char Letter) { return std::tolower(Letter); };
  const Card *Found = std::ranges::find_if(
      Cards, [&](const Card &Each) { return std::ranges::equal(Name, Each.Name, {}, Lower); });
  return Found == std::end(Cards) ? nullptr : Found;
}

std::string describeCards() {
  std::ostringstream Text;
  auto AddRow = [&](auto Name, auto Product, const auto &...Figures) {
    Text << std::left << std::setw(9) << Name << std::setw(24) << Product << std::right;
    ((Text << std::setw(11) << Figures), ...) << '\n';
  };
  AddRow("NAME", "CARD", "CAPABILITY", "MEMORY MiB", "SMs", "SHARED KiB");
  for (const Card &Each : Cards)
    AddRow(Each.Name, Each.Product, Each.capabilityText(), Each.MemoryMiB, Each.Multiprocessors,
           Each.SharedKiBPerBlock);
  return Text.str();
}

} // namespace waste
