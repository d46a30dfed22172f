#include "devrt/api/nvrtc/Compiler.h"

#include "devrt/base/abi/ModuleFileFormat.h"
#include "devrt/base/platform/Files.h"
#include "devrt/base/platform/Process.h"
#include "devrt/engine/exec/PlugIn.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

namespace fs = std::filesystem;

namespace waste::nvrtc {
namespace {

class TemporaryFolder {
public:
  TemporaryFolder() = default;
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    std::error_code Ignored;
    fs::remove_all(Path, Ignored);
  }

  fs::path Path = platform::makeTemporaryFolder("wastecc-nvrtc-");
};

/// Diagnostics then use the name that the program gave, not that of a temporary file.
std::string underItsName(const NamedText &File) {
  constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
  std::ostringstream Out;
  Out << "#line 1 " << std::quoted(File.Name) << '\n'
      << File.Text.substr(File.Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0) << '\n';
  return Out.str();
}

std::string nameRequests(const Source &Input) {
  std::ostringstream Out;
  for (size_t Index = 0; Index < Input.NameExpressions.size(); ++Index)
    Out << "const void *" << abi::modulefile::NameRequestPrefix << Index << " = (const void *)("
        << Input.NameExpressions[Index] << ");\n";
  return underItsName({"<name expressions>", Out.str()});
}

void writeFile(const fs::path &Path, const std::string &Text) {
  fs::create_directories(Path.parent_path());
  std::ofstream Out;
  Out.exceptions(std::ios::failbit | std::ios::badbit);
  Out.open(Path, std::ios::binary);
  Out << Text;
  Out.close();
}

void writeSources(const Source &Input, const fs::path &Folder, const std::set<std::string> &Freed) {
  std::string Start;
  for (const std::string &Name : Freed)
    Start += "#undef " + Name + "\n";
  writeFile(Folder / "main.cu", Start + underItsName(Input.Main) + nameRequests(Input));
  for (const NamedText &Header : Input.Headers) {
    const fs::path Name = fs::path(Header.Name).lexically_normal();
    if (Name.empty() || Name.is_absolute() || *Name.begin() == "..")
      throw std::runtime_error("a header named '" + Header.Name +
                               "' is not supported; use a relative name without '..'");
    writeFile(Folder / "include" / Name, underItsName(Header));
  }
}

void runCompiler(std::vector<std::string> Arguments, const fs::path &LogFile) {
  const fs::path Toolkit = fs::canonical(exec::runtimePath()).parent_path().parent_path();
  Arguments.insert(Arguments.begin(), Toolkit / "bin" / "wastecc");
  // nvcc's variables are not NVRTC's, and what is preloaded is meant for the program.
  platform::runProgram(std::move(Arguments), LogFile, [](std::string_view Entry) {
    return !Entry.starts_with("NVCC_") && !Entry.starts_with("LD_PRELOAD=");
  });
}

/// The names that a program could not define, since a header that it never asked for has them.
std::set<std::string> takenNames(const std::string &Log) {
  std::set<std::string> Names;
  std::istringstream Lines(Log);
  for (std::string Note; std::getline(Lines, Note);) {
    if (!Note.starts_with('/') || Note.find(": note: previous de") == Note.npos)
      continue;
    std::istringstream Parts(Note);
    std::string Path, Text;
    size_t Line = 0, Column = 0;
    char Colon = 0;
    std::getline(Parts, Path, ':') >> Line >> Colon >> Column;
    for (std::ifstream Header(Path); Line > 0 && std::getline(Header, Text);)
      --Line;
    Text.erase(0, Column - 1);
    Text.erase(std::ranges::find_if(
                   Text, [](unsigned char Each) { return std::isalnum(Each) == 0 && Each != '_'; }),
               Text.end());
    if (!Text.empty())
      Names.insert(Text);
  }
  return Names;
}

std::vector<std::string> namesIn(const std::string &Module) {
  std::vector<std::string> Names;
  std::istringstream Lines(Module);
  for (std::string Line; std::getline(Lines, Line) && Line.starts_with("//");)
    if (Line.starts_with(abi::modulefile::NameMark))
      Names.push_back(Line.substr(abi::modulefile::NameMark.size()));
  return Names;
}

} // namespace

std::string readFile(const std::string &Path) {
  std::ostringstream Text;
  Text << std::ifstream(Path, std::ios::binary).rdbuf();
  return Text.str();
}

std::optional<Compiled> compile(const Source &Input, std::vector<std::string> Arguments,
                                std::string &Log) try {
  const TemporaryFolder Folder;
  const fs::path Output = Folder.Path / "module.ptx", LogFile = Folder.Path / "log";
  const fs::path Beside = fs::absolute(Input.Main.Name).parent_path();
  Arguments.insert(Arguments.begin(), {"-I", Folder.Path / "include", "-I", Beside});
  Arguments.insert(Arguments.end(), {"-D__CUDACC_RTC__", "--expt-relaxed-constexpr", "-ptx",
                                     Folder.Path / "main.cu", "-o", Output});
  // NVIDIA's has no host's headers in scope. Where ours are in the way, they get other names.
  for (std::set<std::string> Freed;;) {
    writeSources(Input, Folder.Path, Freed);
    fs::remove(LogFile);
    runCompiler(Arguments, LogFile);
    Log = readFile(LogFile);
    if (const std::string Module = readFile(Output); !Module.empty())
      return Compiled{Module, namesIn(Module)};
    const size_t Before = Freed.size();
    for (const std::string &Name : takenNames(Log))
      if (Freed.insert(Name).second)
        Arguments.push_back((std::ostringstream() << "-D" << Name << "=__host_" << Name).str());
    if (Freed.size() == Before)
      return std::nullopt;
  }
} catch (const std::runtime_error &Problem) {
  Log = std::string("nvrtc: error: ") + Problem.what() + "\n";
  return std::nullopt;
}

} // namespace waste::nvrtc
