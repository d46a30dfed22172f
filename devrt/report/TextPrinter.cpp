#include "devrt/report/TextPrinter.h"

#include "devrt/report/Wording.h"

#include <algorithm>
#include <fstream>
#include <optional>
#include <string_view>
#include <sys/stat.h>

namespace waste::report {
namespace {

std::string nameOf(Kind What) {
  switch (What) {
  case Kind::OutOfBounds:
    return "out-of-bounds";
  case Kind::UseAfterFree:
    return "use-after-free";
  case Kind::InvalidFree:
    return "invalid-free";
  case Kind::Misaligned:
    return "misaligned";
  case Kind::HostPointerOnDevice:
    return "host-pointer-on-device";
  case Kind::DevicePointerOnHost:
    return "device-pointer-on-host";
  case Kind::BadCopy:
    return "bad-copy";
  case Kind::BadLaunch:
    return "bad-launch";
  case Kind::BadCall:
    return "bad-call";
  case Kind::ReadOnly:
    return "read-only";
  case Kind::Assert:
    return "assert";
  case Kind::Trap:
    return "trap";
  case Kind::StackOverflow:
    return "stack-overflow";
  case Kind::Deadlock:
    return "deadlock";
  case Kind::Uninitialized:
    return "uninitialized";
  case Kind::Race:
    return "race";
  case Kind::BarrierDivergence:
    return "barrier-divergence";
  case Kind::WarpMask:
    return "warp-mask";
  case Kind::MissingSync:
    return "missing-sync";
  }
  __builtin_unreachable();
}

std::optional<std::string> readLine(const Location &Place) {
  // Reading a source that came through a pipe would block, or eat the program's input.
  struct stat Status{};
  if (Place.Line == 0 || stat(Place.File.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode))
    return std::nullopt;
  std::ifstream File(Place.File);
  std::string Line;
  for (uint32_t I = 0; I < Place.Line; ++I)
    if (!std::getline(File, Line))
      return std::nullopt;
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  if (Line.starts_with(ByteOrderMark))
    Line.erase(0, ByteOrderMark.size());
  if (Line.ends_with('\r'))
    Line.pop_back();
  return Line;
}

/// Host lines come without a column, so those point at the start of the statement.
Location withColumn(Location Place, const std::optional<std::string> &Line) {
  if (Place.Column == 0) {
    const size_t Start = Line ? Line->find_first_not_of(" \t") : std::string::npos;
    Place.Column = Start == std::string::npos ? 1 : Start + 1;
  }
  return Place;
}

std::string prefixFor(const Location &Place) {
  return Place.File + ":" + std::to_string(Place.Line) + ":" + std::to_string(Place.Column) + ": ";
}

/// Blanks as wide as Text: tabs stay, and a UTF-8 sequence takes one column.
std::string blanksUnder(std::string_view Text) {
  std::string Blanks;
  for (const char Byte : Text)
    if ((Byte & 0xc0) != 0x80)
      Blanks += Byte == '\t' ? '\t' : ' ';
  return Blanks;
}

std::string formatExcerpt(const Location &Place, std::string_view Line, const std::string &Label) {
  const std::string Number = std::to_string(Place.Line);
  const size_t Margin = std::max<size_t>(5, Number.size());
  std::string Text(Margin - Number.size(), ' ');
  Text.append(Number).append(" | ").append(Line).append("\n");
  Text.append(Margin, ' ').append(" | ").append(blanksUnder(Line.substr(0, Place.Column - 1)));
  return Text + (Label.empty() ? "^" : "^ " + Label) + "\n";
}

std::string formatNote(const Note &Remark) {
  const Location &Place = Remark.Place;
  const std::string Prefix =
      Place.File.empty() ? "" : prefixFor(withColumn(Place, readLine(Place)));
  return Prefix + "note: " + Remark.Text + "\n";
}

} // namespace

std::string formatFinding(const Finding &Found) {
  const std::optional<std::string> Line = readLine(Found.Place);
  const Location Place = withColumn(Found.Place, Line);
  std::string Text = Place.File.empty() ? "wastecc: " : prefixFor(Place);
  Text += "error: " + Found.Text + " [" + nameOf(Found.What) + "]\n";
  if (Line)
    Text += formatExcerpt(Place, *Line, Found.Label);
  else if (!Found.Label.empty())
    Text += formatNote({{}, Found.Label});
  for (const Note &Remark : Found.Notes)
    Text += formatNote(Remark);
  return Text;
}

std::string formatRepeats(Kind What, const Location &Place, uint64_t Count) {
  const std::string Faults = counted(Count, "more " + nameOf(What) + " fault");
  return formatNote(
      {Place, Faults + (Place.File.empty() ? " with no known line" : " at this line")});
}

} // namespace waste::report
