#include "devrt/base/report/TextPrinter.h"

#include "devrt/base/report/Wording.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace waste::report {
namespace {

// Terminal codes.
constexpr std::string_view Bold = "1", Red = "1;31", Green = "1;32", Magenta = "1;35",
                           Cyan = "1;36";

std::string paint(Colors Style, std::string_view Code, const std::string &Text) {
  if (Style == Colors::Off || Text.empty())
    return Text;
  return "\x1b[" + std::string(Code) + "m" + Text + "\x1b[0m";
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

std::string formatExcerpt(const Location &Place, std::string_view Line, const std::string &Label,
                          Colors Style) {
  const std::string Number = std::to_string(Place.Line);
  const size_t Margin = std::max<size_t>(5, Number.size());
  std::string Text(Margin - Number.size(), ' ');
  Text.append(Number).append(" | ").append(Line).append("\n");
  Text.append(Margin, ' ').append(" | ").append(blanksUnder(Line.substr(0, Place.Column - 1)));
  return Text + paint(Style, Green, Label.empty() ? "^" : "^ " + Label) + "\n";
}

std::string formatNote(const Note &Remark, Colors Style) {
  const Location &Place = Remark.Place;
  const std::string Prefix =
      Place.File.empty() ? "" : prefixFor(withColumn(Place, readLine(Place)));
  return paint(Style, Bold, Prefix) + paint(Style, Cyan, "note: ") + Remark.Text + "\n";
}

} // namespace

std::optional<std::string> readLine(const Location &Place) {
  // Reading a source that came through a pipe would block, or eat the program's input.
  std::error_code Ignored;
  if (Place.Line == 0 || !std::filesystem::is_regular_file(Place.File, Ignored))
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

std::string formatFinding(const Finding &Found, Colors Style) {
  const std::optional<std::string> Line = readLine(Found.Place);
  const Location Place = withColumn(Found.Place, Line);
  std::string Text = paint(Style, Bold, Place.File.empty() ? "wastecc: " : prefixFor(Place));
  Text += Found.IsWarning ? paint(Style, Magenta, "warning: ") : paint(Style, Red, "error: ");
  Text += paint(Style, Bold, Found.Text + " [" + std::string(infoOf(Found.What).Name) + "]") + "\n";
  if (Line)
    Text += formatExcerpt(Place, *Line, Found.Label, Style);
  else if (!Found.Label.empty())
    Text += formatNote({{}, Found.Label}, Style);
  for (const Note &Remark : Found.Notes)
    Text += formatNote(Remark, Style);
  return Text;
}

std::string formatRepeats(Kind What, const Location &Place, uint64_t Count, Colors Style) {
  const std::string Faults = counted(Count, "more " + std::string(infoOf(What).Name) + " fault");
  return formatNote(
      {Place, Faults + (Place.File.empty() ? " with no known line" : " at this line")}, Style);
}

} // namespace waste::report
