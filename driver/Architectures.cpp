#include "driver/Architectures.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Targets.h"
#include "driver/OptionTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::opt;

namespace waste {
namespace {

constexpr unsigned Retired[] = {10, 11, 12, 13, 20, 21, 30, 32, 35, 37,
                                50, 52, 53, 60, 61, 62, 70, 72, 101};
constexpr unsigned Current[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
constexpr unsigned OfDefaultDevice = 90;
constexpr unsigned FirstWithVariants = 90;

Expected<Architecture> parseArchitecture(StringRef Text) {
  SmallVector<StringRef> Parts;
  unsigned Number = 0;
  if (!Regex("^(sm|compute|lto)_([0-9]+)([af]?)$").match(Text, &Parts) ||
      !to_integer(Parts[2], Number, 10))
    return createStringError("cannot read '" + Text + "' as an architecture; write it like sm_80");
  char Variant = Parts[3].empty() ? '\0' : Parts[3].front();
  if ((!is_contained(Retired, Number) && !is_contained(Current, Number)) ||
      (Variant && Number < FirstWithVariants))
    return createStringError("there is no architecture '" + Text + "'");
  return Architecture{Number, Variant};
}

/// Checks that code for each of Codes can be made from Virtual, and returns the latter.
Expected<Architecture> parseTarget(StringRef Virtual, ArrayRef<std::string> Codes) {
  Expected<Architecture> Source = parseArchitecture(Virtual);
  if (!Source)
    return Source;
  for (const std::string &Code : Codes) {
    Expected<Architecture> Real = parseArchitecture(Code);
    if (!Real)
      return Real;
    if (Real->Number < Source->Number)
      return createStringError("'" + Code + "' is older than '" + Virtual +
                               "', so it cannot be made from it");
  }
  Source->LacksPtx =
      !Codes.empty() && all_of(Codes, [](StringRef Code) { return Code.starts_with("sm_"); });
  return Source;
}

/// Reads arch=compute_80,code=[sm_80,compute_80], in either order, with brackets or quotes.
Expected<Architecture> parseGencode(StringRef Text) {
  auto Malformed = [&] {
    return createStringError("cannot read '-gencode " + Text +
                             "'; write it like arch=compute_80,code=sm_80");
  };
  if (Text.count('[') != Text.count(']'))
    return Malformed();
  std::vector<std::string> Virtuals, Codes, *Filling = nullptr;
  for (StringRef Item : split(Text, ',')) {
    Item = Item.trim();
    if (Item.consume_front("arch="))
      Filling = &Virtuals;
    else if (Item.consume_front("code="))
      Filling = &Codes;
    Item = Item.trim("[]\"'\\ ");
    if (!Filling || Item.empty() || Item.contains('='))
      return Malformed();
    Filling->push_back(Item.str());
  }
  if (Virtuals.size() != 1 || Codes.empty())
    return Malformed();
  return parseTarget(Virtuals.front(), Codes);
}

Expected<std::set<Architecture>> parseArchOption(const ArgList &Args) {
  StringRef Name = Args.getLastArgValue(OPT_arch);
  std::set<Architecture> Named;
  if (Name == "native") {
    Named.insert({OfDefaultDevice});
  } else if (Name == "all" || Name == "all-major") {
    for (unsigned Number : Current)
      if (Name == "all" || Number % 10 == 0 || Number == Current[0])
        Named.insert({Number});
  } else if (!Name.empty()) {
    Expected<Architecture> One = parseTarget(Name, Args.getAllArgValues(OPT_gpu_code));
    if (!One)
      return One.takeError();
    Named.insert(*One);
  } else if (Args.hasArg(OPT_gpu_code)) {
    return createStringError("'-code' needs '-arch'");
  }
  return Named;
}

} // namespace

Expected<std::set<Architecture>> requestedArchitectures(const ArgList &Args) {
  Expected<std::set<Architecture>> Requested = parseArchOption(Args);
  if (!Requested)
    return Requested;
  for (const std::string &Text : Args.getAllArgValues(OPT_gencode)) {
    Expected<Architecture> One = parseGencode(Text);
    if (!One)
      return One.takeError();
    Requested->insert(*One);
  }
  if (Requested->empty())
    Requested->insert({Current[0]});
  return Requested;
}

Architecture chooseArchitecture(const std::set<Architecture> &Requested) {
  auto TooNew = Requested.lower_bound({OfDefaultDevice + 1});
  return TooNew == Requested.begin() ? *TooNew : *std::prev(TooNew);
}

std::string Architecture::text() const {
  return utostr(Number) + std::string(Variant ? 1 : 0, Variant) + (LacksPtx ? "r" : "");
}

std::set<Architecture> architecturesOfOtherCards(const std::set<Architecture> &Requested) {
  const std::string List = join(map_range(Requested, std::mem_fn(&Architecture::text)), ",");
  std::set<Architecture> Picked;
  for (const Card &Each : cards())
    for (const Architecture &One : Requested)
      if (One.text() == pickTarget(List, Each.Capability).Text)
        Picked.insert({One.Number, One.Variant});
  const Architecture Usual = chooseArchitecture(Requested);
  Picked.erase({Usual.Number, Usual.Variant});
  return Picked;
}

ArrayRef<unsigned> currentArchitectures() { return Current; }

} // namespace waste
