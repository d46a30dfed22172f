#include "devrt/base/options/Devices.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <sstream>

namespace waste::device {
namespace {

constexpr std::string_view UuidMark = "GPU-";

struct Visible {
  std::array<int, MostDevices> Places{};
  int Count = 0;
  bool HasRepeat = false;
};

std::optional<int> findByIndex(const std::string &Entry) {
  // Whatever follows the number is ignored.
  char *End = nullptr;
  const long Index = std::strtol(Entry.c_str(), &End, 10);
  if (End == Entry.c_str() || Index < 0 || Index >= count())
    return std::nullopt;
  return static_cast<int>(Index);
}

/// The start of a UUID is enough, if only one device has it.
std::optional<int> findByUuid(const std::string &Entry) {
  if (!Entry.starts_with(UuidMark) || Entry == UuidMark)
    return std::nullopt;
  std::optional<int> Found;
  for (int Place = 0; Place < count(); ++Place) {
    const std::string Own = uuidTextAt(Place);
    auto Lower = [](unsigned char Letter) { return std::tolower(Letter); };
    const auto [OwnEnd, EntryEnd] = std::ranges::mismatch(Own, Entry, {}, Lower, Lower);
    if (OwnEnd != Own.end() && EntryEnd != Entry.end())
      continue;
    if (Found)
      return std::nullopt;
    Found = Place;
  }
  return Found;
}

/// The list ends at the first entry that names no device, or not in the way that the first does.
Visible readEnvironment() {
  Visible Result;
  const char *Text = std::getenv("CUDA_VISIBLE_DEVICES");
  if (!Text) {
    for (; Result.Count < count(); ++Result.Count)
      Result.Places[Result.Count] = Result.Count;
    return Result;
  }
  const auto Find = std::string_view(Text).starts_with(UuidMark) ? findByUuid : findByIndex;
  std::istringstream List(Text);
  for (std::string Entry; std::getline(List, Entry, ',');) {
    const std::optional<int> Place = Find(Entry);
    if (!Place)
      break;
    if (std::count(Result.Places.begin(), Result.Places.begin() + Result.Count, *Place) != 0)
      return {.HasRepeat = true};
    Result.Places[Result.Count++] = *Place;
  }
  return Result;
}

std::atomic<bool> HasRead = false;

const Visible &visible() {
  static const Visible Devices = (HasRead = true, readEnvironment());
  return Devices;
}

} // namespace

int visibleCount() { return visible().Count; }
bool isNamedTwice() { return visible().HasRepeat; }
int placeOf(int Ordinal) { return visible().Places[Ordinal]; }

int ordinalAt(int Place) {
  for (int Ordinal = 0; HasRead && Ordinal < visibleCount(); ++Ordinal)
    if (placeOf(Ordinal) == Place)
      return Ordinal;
  return -1;
}

std::array<char, 16> uuidAt(int Place) {
  std::array<char, 16> Bytes{};
  std::ranges::copy(std::string_view("wastecc-device-"), Bytes.begin());
  // Scripts tell devices apart by the start as well as by the whole.
  Bytes.front() = static_cast<char>(Bytes.front() + Place);
  Bytes.back() = static_cast<char>('0' + Place);
  return Bytes;
}

std::string uuidTextAt(int Place) {
  constexpr std::string_view Digits = "0123456789abcdef";
  const std::array<char, 16> Bytes = uuidAt(Place);
  std::string Text(UuidMark);
  for (size_t I = 0; I < Bytes.size(); ++I) {
    if (I % 2 == 0 && I >= 4 && I <= 10)
      Text += '-';
    Text += {Digits[Bytes[I] >> 4 & 15], Digits[Bytes[I] & 15]};
  }
  return Text;
}

} // namespace waste::device
