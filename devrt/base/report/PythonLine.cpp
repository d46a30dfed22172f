// Packages give up the interpreter's lock before they call us, and to wait for it could deadlock.
// But a thread's own frames cannot change while it is in a call. So they are read where they lie,
// with the help of those functions of CPython that neither allocate nor count references.
#include "devrt/base/report/PythonLine.h"

#include "devrt/base/platform/Libraries.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <optional>
#include <set>

namespace waste::report {
namespace {

/// Offsets in the structures of a release. -1 stands for a field that it lacks, or that is not
/// used.
struct Layout {
  std::string_view Release;
  int ThreadToActivation, ToFrame;
  int FrameToCaller, FrameToCode, FrameToInstruction;
  int CodeToFile, CodeToInstructions;
  const char *LineFunction;
};

constexpr Layout Layouts[] = {
    {"3.8.", -1, 24, 24, 32, -1, 104, -1, "PyFrame_GetLineNumber"},
    {"3.9.", -1, 24, 24, 32, -1, 104, -1, "PyFrame_GetLineNumber"},
    {"3.10.", -1, 24, 24, 32, -1, 104, -1, "PyFrame_GetLineNumber"},
    {"3.11.", 56, 8, 48, 32, 56, 112, 184, "PyCode_Addr2Line"},
    {"3.12.", 56, 0, 8, 0, -1, 112, -1, "PyUnstable_InterpreterFrame_GetLine"},
    {"3.13.", -1, 72, 8, 0, -1, 112, -1, "PyUnstable_InterpreterFrame_GetLine"},
    {"3.14.", -1, 72, 8, 0, -1, 112, -1, "PyUnstable_InterpreterFrame_GetLine"},
};

constexpr int ObjectToType = 8;

using Object = const char *;

template <class Function> Function *functionNamed(const char *Name) {
  return reinterpret_cast<Function *>(platform::findSymbol(Name));
}

struct Interpreter {
  const Layout *Is = nullptr;
  const void *CodeType = platform::findSymbol("PyCode_Type");
  Object (*OwnThread)() = functionNamed<Object()>("PyGILState_GetThisThreadState");
  ptrdiff_t (*LengthOf)(Object) = functionNamed<ptrdiff_t(Object)>("PyUnicode_GetLength");
  void *(*CopyText)(Object, char32_t *, ptrdiff_t, int) =
      functionNamed<void *(Object, char32_t *, ptrdiff_t, int)>("PyUnicode_AsUCS4");
  int (*LineOf)(Object, int) = nullptr;
};

const Interpreter *Python = nullptr;

[[gnu::constructor]] void findInterpreter() {
  auto *const VersionText = functionNamed<const char *()>("Py_GetVersion");
  const std::string_view Version = VersionText ? VersionText() : "";
  const Layout *Known = std::ranges::find_if(
      Layouts, [&](const Layout &Each) { return Version.starts_with(Each.Release); });
  // Builds with no lock, and those that trace references, have larger objects.
  if (Known == std::end(Layouts) || Version.find("free-threading") != Version.npos ||
      platform::findSymbol("_Py_PrintReferences"))
    return;
  static const Interpreter Found{.Is = Known,
                                 .LineOf = functionNamed<int(Object, int)>(Known->LineFunction)};
  if (Found.CodeType && Found.OwnThread && Found.LengthOf && Found.CopyText && Found.LineOf)
    Python = &Found;
}

/// From 3.14 on, the low bits of some pointers are flags.
Object follow(Object From, int Offset, uintptr_t Flags = 3) {
  if (!From || Offset < 0)
    return From;
  uintptr_t Word = 0;
  std::memcpy(&Word, From + Offset, sizeof Word);
  return reinterpret_cast<Object>(Word & ~Flags);
}

/// Python keeps a byte of a path that is not UTF-8 as a surrogate.
void appendUtf8(std::string &Text, char32_t Letter) {
  if (Letter < 0x80 || (Letter >= 0xdc80 && Letter <= 0xdcff))
    return Text.push_back(static_cast<char>(Letter));
  int Following = Letter < 0x800 ? 1 : Letter < 0x10000 ? 2 : 3;
  Text.push_back(static_cast<char>((0xff80 >> Following) | (Letter >> (6 * Following))));
  while (Following-- > 0)
    Text.push_back(static_cast<char>(0x80 | ((Letter >> (6 * Following)) & 0x3f)));
}

void readFileName(Object Code, std::string &Name) {
  std::array<char32_t, 1024> Letters;
  const Object Text = follow(Code, Python->Is->CodeToFile);
  const ptrdiff_t Length = Python->LengthOf(Text);
  Name.clear();
  if (Length <= std::ssize(Letters) && Python->CopyText(Text, Letters.data(), Length, 0))
    std::for_each_n(Letters.begin(), Length, [&](char32_t Each) { appendUtf8(Name, Each); });
}

uint32_t lineOf(Object Frame, Object Code) {
  const Layout &Is = *Python->Is;
  if (Is.FrameToInstruction < 0)
    return std::max(0, Python->LineOf(Frame, 0));
  const ptrdiff_t Offset = follow(Frame, Is.FrameToInstruction, 0) - (Code + Is.CodeToInstructions);
  return std::max(0, Python->LineOf(Code, static_cast<int>(Offset)));
}

bool isUsersFile(std::string_view File) {
  constexpr std::string_view Folders[] = {"/site-packages/", "/dist-packages/", "/lib/python3",
                                          "/lib64/python3",  "/torchinductor_", "/share/wastecc/"};
  const bool IsCommand = File.find("/bin/") != File.npos && !File.ends_with(".py");
  return !File.empty() && !File.starts_with('<') && !IsCommand &&
         std::ranges::none_of(Folders, [&](auto Folder) { return File.find(Folder) != File.npos; });
}

const Location *keep(const Location &Place) {
  static std::mutex Lock;
  static auto &Kept = *new std::set<Location>;
  const std::lock_guard Guard(Lock);
  return &*Kept.insert(Place).first;
}

} // namespace

const Location *currentPythonLine() {
  if (!Python)
    return nullptr;
  const Layout &Is = *Python->Is;
  Location Place;
  std::optional<Location> Innermost;
  for (Object Frame = follow(follow(Python->OwnThread(), Is.ThreadToActivation), Is.ToFrame); Frame;
       Frame = follow(Frame, Is.FrameToCaller)) {
    // A frame that only marks a call from C has no code.
    const Object Code = follow(Frame, Is.FrameToCode);
    if (follow(Code, ObjectToType) != Python->CodeType)
      continue;
    readFileName(Code, Place.File);
    const bool IsUsers = isUsersFile(Place.File);
    if (!IsUsers && Innermost)
      continue;
    Place.Line = lineOf(Frame, Code);
    if (IsUsers)
      return keep(Place);
    Innermost = Place;
  }
  return Innermost ? keep(*Innermost) : nullptr;
}

} // namespace waste::report
