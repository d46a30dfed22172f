// Finding files, and files of numbers.
#include "devrt/libraries/cutil/Twins.h"

#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>
#include <vector>

using namespace waste::cutil;
namespace fs = std::filesystem;

namespace {

template <class Element> bool readNumbers(const char *Path, Element **Data, unsigned *Count) {
  std::ifstream File(Path ? Path : "");
  if (!File || !Data || !Count)
    return complain("cannot read '" + std::string(Path ? Path : "") + "'");
  std::vector<Element> Values;
  for (std::string Line; std::getline(File, Line);) {
    std::istringstream Words(Line.substr(Line.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    // The unary plus makes numbers of characters.
    for (decltype(+Element()) Value; !(Words >> std::ws).eof() && Words.peek() != '#';) {
      if (!(Words >> Value))
        return complain("'" + std::string(Path) + "' has something other than numbers: " + Line);
      Values.push_back(static_cast<Element>(Value));
    }
  }
  if (*Data && *Count != Values.size())
    return complain("'" + std::string(Path) + "' has " + std::to_string(Values.size()) +
                    " numbers, and the array " + std::to_string(*Count));
  *Count = Values.size();
  return handOver<Element>(*Data, Values);
}

template <class Element>
bool writeNumbers(const char *Path, const Element *Data, unsigned Count, double Tolerance = 0) {
  std::ofstream File(Path ? Path : "");
  File << "# " << Tolerance << '\n';
  File.precision(std::numeric_limits<Element>::max_digits10);
  for (const Element Value : std::span(Data, Count))
    File << +Value << ' ';
  return File << '\n'
              << std::flush ||
         complain("cannot write '" + std::string(Path ? Path : "") + "'");
}

} // namespace

#define WASTE_READER(Suffix, Element)                                                              \
  WASTE_TWINS(ReadFile##Suffix, (const char *Path, Element **Data, unsigned *Count, bool),         \
              readNumbers(Path, Data, Count))
#define WASTE_INTEGER_FILES(Suffix, Element)                                                       \
  WASTE_READER(Suffix, Element)                                                                    \
  WASTE_TWINS(WriteFile##Suffix, (const char *Path, const Element *Data, unsigned Count, bool),    \
              writeNumbers(Path, Data, Count))
#define WASTE_REAL_FILES(Suffix, Element)                                                          \
  WASTE_READER(Suffix, Element)                                                                    \
  WASTE_TWINS(WriteFile##Suffix,                                                                   \
              (const char *Path, const Element *Data, unsigned Count, Element Tolerance, bool),    \
              writeNumbers(Path, Data, Count, Tolerance))

WASTE_REAL_FILES(f, float)
WASTE_REAL_FILES(d, double)
WASTE_INTEGER_FILES(i, int)
WASTE_INTEGER_FILES(ui, unsigned)
WASTE_INTEGER_FILES(b, char)
WASTE_INTEGER_FILES(ub, unsigned char)

char *cutFindFilePath(const char *Name, const char *Program) {
  if (!Name)
    return nullptr;
  const fs::path Executable = Program ? Program : "";
  const fs::path Beside = Executable.parent_path(), Sample = Executable.filename() / "data";
  // The SDK put its programs in bin/linux/release.
  for (const fs::path &Folder :
       {fs::path("data"), fs::path(), Beside / "data", Beside, Beside / "../../../src" / Sample,
        Beside / "../../../projects" / Sample}) {
    std::error_code Ignored;
    if (fs::is_regular_file(Folder / Name, Ignored))
      return strdup((Folder / Name).c_str());
  }
  return nullptr;
}

char *shrFindFilePath(const char *Name, const char *Program) {
  return cutFindFilePath(Name, Program);
}

char *shrLoadRawFile(const char *Path, size_t Size) {
  std::vector<char> Bytes(Size);
  char *Result = nullptr;
  if (std::ifstream(Path ? Path : "", std::ios::binary).read(Bytes.data(), Size))
    handOver<char>(Result, Bytes);
  else
    complain("cannot read " + std::to_string(Size) + " bytes from '" + (Path ? Path : "") + "'");
  return Result;
}

void cutFree(void *Memory) { std::free(Memory); }
void shrFree(void *Memory) { std::free(Memory); }
