#include "devrt/engine/exec/Printf.h"

#include "devrt/engine/exec/Definedness.h"
#include "devrt/engine/exec/KernelMemory.h"
#include "devrt/engine/exec/KernelReports.h"

#include <bit>
#include <cstring>
#include <functional>
#include <mutex>

namespace waste::exec {
namespace {

/// A GPU drops the oldest output when its buffer is full; we write it early instead.
constexpr size_t BufferLimit = size_t{8} << 20;

struct Output {
  std::mutex Lock;
  std::string Text;
  std::atomic<bool> HasText = false;
};

/// Never destroyed, since kernels can run during exit.
Output &output() {
  static auto *Only = new Output;
  return *Only;
}

/// Gives the next argument, which has this many bytes, if there is one.
using ArgumentSource = std::function<std::optional<uint64_t>(uint64_t Size)>;

/// Walks a format, and hands each conversion to the C library with an argument of its type.
class Formatter {
public:
  Formatter(const abi::Site &Site, std::string_view Format, const ArgumentSource &Arguments)
      : Site(Site), Rest(Format), Arguments(Arguments) {
    while (!Rest.empty()) {
      Text += take(Rest.find('%'));
      if (!Rest.empty())
        convert();
    }
  }

  std::string Text;
  size_t ArgumentsUsed = 0;

private:
  std::string_view take(size_t Count) {
    std::string_view Taken = Rest.substr(0, Count);
    Rest.remove_prefix(Taken.size());
    return Taken;
  }
  std::string_view takeAny(std::string_view Characters) {
    return take(Rest.find_first_not_of(Characters));
  }
  uint64_t nextArgument(uint64_t Size = sizeof(uint64_t)) {
    std::optional<uint64_t> Next = Arguments(Size);
    ArgumentsUsed += Next.has_value();
    return Next.value_or(0);
  }
  std::string takeNumber() {
    if (!Rest.starts_with('*'))
      return std::string(takeAny("0123456789"));
    take(1);
    return std::to_string(static_cast<int>(nextArgument(sizeof(int))));
  }

  template <class T> void append(const std::string &Conversion, T Argument) {
    char *Formatted = nullptr;
    int Length = asprintf(&Formatted, Conversion.c_str(), Argument);
    if (Length < 0)
      return;
    Text.append(Formatted, Length);
    std::free(Formatted);
  }

  /// A GPU prints such a conversion as it stands, or prints garbage for it and all that follow.
  void refuse(const std::string &Conversion, uint64_t Size) {
    Text += Conversion;
    nextArgument(Size);
    const bool IsWarning = runOptions().Checks != CheckAll;
    if (!report::countIfRepeat(report::Kind::BadArgument, Site.File, Site.Line, IsWarning))
      reportFromKernel(*BlockRunner::running(), Site,
                       {report::Kind::BadArgument,
                        "printf with '" + Conversion + "', which a GPU does not expand,",
                        "called",
                        {{{}, "it knows only the sizes h, l and ll; cast the argument to one"}},
                        false,
                        IsWarning});
  }

  void convert() {
    std::string Start(take(1));
    Start += takeAny("-+ #0");
    Start += takeNumber();
    size_t Precision = SIZE_MAX;
    if (Rest.starts_with('.')) {
      take(1);
      if (std::string Digits = takeNumber(); !Digits.starts_with('-')) {
        Start += "." + Digits;
        Precision = std::strtoull(Digits.c_str(), nullptr, 10);
      }
    }
    std::string Length(takeAny("hlLzjt")), Kind(take(1));
    auto KindIsIn = [&](std::string_view Kinds) {
      return !Kind.empty() && Kinds.find(Kind) != std::string_view::npos;
    };

    if (Kind == "%")
      Text += '%';
    else if (!Length.empty() && Length != "h" && Length != "l" && Length != "ll")
      refuse(Start + Length + Kind, Length == "hh" ? sizeof(int) : sizeof(uint64_t));
    else if (KindIsIn("diouxX") && !Length.empty() && Length[0] != 'h')
      append(Start + "ll" + Kind, static_cast<unsigned long long>(nextArgument()));
    else if (KindIsIn("diouxXc"))
      append(Start + (Kind == "c" ? "" : Length) + Kind,
             static_cast<int>(nextArgument(sizeof(int))));
    else if (KindIsIn("aAeEfFgG"))
      append(Start + Kind, std::bit_cast<double>(nextArgument()));
    else if (Kind == "p")
      append(Start + Kind, std::bit_cast<void *>(nextArgument()));
    else if (Kind == "s")
      append(Start + Kind, readDeviceString(Site, nextArgument(), Precision).c_str());
    else
      Text += Start + Length + Kind;
  }

  const abi::Site &Site;
  std::string_view Rest;
  const ArgumentSource &Arguments;
};

int print(const abi::Site &Site, uint64_t Format, const ArgumentSource &Arguments) {
  if (!Format)
    return -1;
  std::string FormatText = readDeviceString(Site, Format);
  Formatter Formatted(Site, FormatText, Arguments);
  Output &Pending = output();
  std::unique_lock Guard(Pending.Lock);
  Pending.Text += Formatted.Text;
  Pending.HasText = true;
  bool IsFull = Pending.Text.size() > BufferLimit;
  Guard.unlock();
  if (IsFull)
    flushPrintf();
  return static_cast<int>(Formatted.ArgumentsUsed);
}

} // namespace

std::string readDeviceString(const abi::Site &Site, uint64_t Address, size_t Limit) {
  if (!Address)
    return "(null)";
  const BlockRunner &Self = *BlockRunner::running();
  std::string Text;
  if (std::optional<KernelRegion> Region = findKernelRegion(Self, Address)) {
    size_t Room = Region->Begin + Region->Size - Address;
    const char *Start = Region->translate(Address);
    Text.assign(Start, strnlen(Start, std::min(Room, Limit)));
    if (Text.size() < Room || Text.size() == Limit)
      return Text;
  }
  memory::Stray Why = explainKernelStray(Self, Address + Text.size(), 1);
  reportFromKernel(Self, Site,
                   {Why.Kind, "read of a string " + Why.Where, "read", Why.Notes, false});
  return Text;
}

void flushPrintf() {
  Output &Pending = output();
  if (!Pending.HasText.load(std::memory_order_relaxed))
    return;
  std::scoped_lock Guard(Pending.Lock);
  std::fwrite(Pending.Text.data(), 1, Pending.Text.size(), stdout);
  std::fflush(stdout);
  Pending.Text.clear();
  Pending.HasText = false;
}

extern "C" int __wastePrintf(const abi::Site *Site, uint64_t Format, const uint64_t *Arguments,
                             uint32_t Count) {
  uint32_t Next = 0;
  return print(*Site, Format, [&](uint64_t Size) -> std::optional<uint64_t> {
    if (Next == Count)
      return std::nullopt;
    notePrinted(*BlockRunner::running(), *Site, reinterpret_cast<uint64_t>(&Arguments[Next]), Size);
    return Arguments[Next++];
  });
}

int __wasteVprintf(const abi::Site *Site, uint64_t Format, uint64_t Arguments) {
  return print(*Site, Format, [&](uint64_t Size) -> std::optional<uint64_t> {
    uint64_t Address = (Arguments + Size - 1) & -Size, Bits = 0;
    Arguments = Address + Size;
    std::optional<KernelRegion> Region = findKernelRegion(*BlockRunner::running(), Address);
    if (!Region || !Region->holds(Address, Size))
      return std::nullopt;
    notePrinted(*BlockRunner::running(), *Site, Address, Size);
    std::memcpy(&Bits, Region->translate(Address), Size);
    return Bits;
  });
}

} // namespace waste::exec
