// cuobjdump: lists, prints and extracts the PTX in what nvcc built.

#include "devrt/core/binary/FatBinary.h"
#include "driver/DeviceCode.h"
#include "driver/standins/Tool.h"

#include "llvm/Object/Archive.h"

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>

using namespace waste;
using namespace waste::standin;
using binary::ListedCode;
namespace fs = std::filesystem;

namespace {

constexpr int NoDeviceCode = 255;

constexpr std::string_view NoDisassembler = "wastecc does not read a GPU's machine code";

constexpr Option Options[] = {
    {"dump-ptx", "ptx", "", Obeyed, "Print the PTX"},
    {"list-ptx", "lptx", "", Obeyed, "List the modules of PTX"},
    {"list-elf", "lelf", "", Obeyed, "List the modules of machine code"},
    {"extract-ptx", "xptx", "PART,...", Obeyed,
     "Save the PTX whose name in the list has such a part, or 'all'"},
    {"extract-elf", "xelf", "PART,...", Obeyed, "Likewise, for machine code"},
    {"gpu-architecture", "arch", "NAME", Obeyed, "Keep to one architecture, such as sm_80"},
    {"all-fatbin", "all", "", Obeyed, "Include a linked program's relocatable code"},
    {"help", "h", "", Obeyed, "Print this"},
    {"version", "V", "", Obeyed, "Print the version"},
    {"function", "fun", "NAME,...", Ignored},
    {"sort-functions", "sort", "", Ignored},
    {"dump-sass", "sass", "", Refused, NoDisassembler},
    {"dump-elf", "elf", "", Refused, NoDisassembler},
    {"dump-elf-symbols", "symbols", "", Refused, NoDisassembler},
    {"dump-resource-usage", "res-usage", "", Refused, NoDisassembler},
    {"list-text", "ltext", "", Refused, NoDisassembler},
    {"extract-text", "xtext", "PART,...", Refused, NoDisassembler},
};

class Dumper {
public:
  Dumper(const Arguments &Given, const std::string &Path) : Given(Given), Path(Path) {}

  void dumpFile() {
    const auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                                  /*RequiresNullTerminator=*/false);
    if (!File)
      throw Failure(EXIT_FAILURE, "cannot read '" + Path + "': " + File.getError().message());
    const llvm::StringRef Bytes = (*File)->getBuffer();
    if (!Bytes.starts_with(llvm::object::ArchiveMagic))
      dumpObject(Bytes);
    else if (llvm::Error Problem = dumpArchive(**File))
      throw damage(toString(std::move(Problem)));

    if (!HasFatBinary)
      throw Failure(NoDeviceCode, "'" + Path + "' " +
                                      (HasOurs ? "was compiled by wastecc, which makes no PTX"
                                               : "does not contain device code"));
    if (HasHiddenCode && PtxCount == 0 && (Given.has("dump-ptx") || Given.has("list-ptx")))
      std::cerr << "cuobjdump: note: the PTX of '" << Path << "' is relocatable; add -all\n";
  }

private:
  Failure damage(const std::string &What) const {
    return {EXIT_FAILURE, "'" + Path + "' is damaged: " + What};
  }

  llvm::Error dumpArchive(llvm::MemoryBufferRef File) {
    auto Archive = llvm::object::Archive::create(File);
    if (!Archive)
      return Archive.takeError();
    llvm::Error Problem = llvm::Error::success();
    std::vector<llvm::object::Archive::Child> Members;
    for (const auto &Member : (*Archive)->children(Problem))
      Members.push_back(Member);
    if (Problem)
      return Problem;
    for (const auto &Member : Members) {
      llvm::Expected<llvm::MemoryBufferRef> Contents = Member.getMemoryBufferRef();
      if (!Contents)
        return Contents.takeError();
      const std::string Name = Contents->getBufferIdentifier().str();
      std::cout << "\nmember " << fs::absolute(Path).native() << ':' << Name << ":\n";
      // A copy is aligned.
      dumpObject(Contents->getBuffer().str());
    }
    return llvm::Error::success();
  }

  void dumpObject(std::string_view Bytes) {
    auto [Containers, Relocatable, IsOurs] = findDeviceCode(Bytes);
    if (Containers.empty() || Given.has("all-fatbin"))
      Containers.insert(Containers.end(), Relocatable.begin(), Relocatable.end());
    else
      HasHiddenCode |= !Relocatable.empty();
    HasOurs |= IsOurs;
    HasFatBinary |= !Containers.empty();
    for (const std::string_view Container : Containers) {
      const auto Listed = binary::listFatBinary(Container);
      if (!Listed)
        throw damage("a fat binary is truncated or corrupt");
      for (const ListedCode &Code : *Listed)
        if (isChosen(Code))
          dumpCode(Code);
    }
  }

  /// sm_90 includes sm_90a.
  bool isChosen(const ListedCode &Code) const {
    const std::string Wanted = Given.text("gpu-architecture"), Own = "sm_" + Code.Architecture;
    return Wanted.empty() || Wanted == Own || Wanted + "a" == Own || Wanted + "f" == Own;
  }

  void dumpCode(const ListedCode &Code) {
    const unsigned Number = ++(Code.IsPtx ? PtxCount : ElfCount);
    const std::string Name =
        (Code.Source.empty() ? fs::path(Path).stem().native() + "." + std::to_string(Number)
                             : fs::path(Code.Source).stem().native()) +
        ".sm_" + Code.Architecture + (Code.IsPtx ? ".ptx" : ".cubin");
    if (Given.has("extract-ptx") || Given.has("extract-elf"))
      extract(Code, Number, Name);
    else if (!Given.has("list-ptx") && !Given.has("list-elf"))
      print(Code);
    else if (Given.has(Code.IsPtx ? "list-ptx" : "list-elf"))
      std::cout << (Code.IsPtx ? "PTX" : "ELF") << " file " << std::setw(4) << Number << ": "
                << Name << '\n';
  }

  std::string unpack(const ListedCode &Code) const {
    std::optional<std::string> Contents = Code.Unpack();
    if (!Contents)
      throw damage("its code for sm_" + Code.Architecture + " cannot be decompressed");
    return std::move(*Contents);
  }

  void print(const ListedCode &Code) const {
    std::cout << "\nFatbin " << (Code.IsPtx ? "ptx" : "elf") << " code:\n================\n"
              << "arch = sm_" << Code.Architecture << "\ncode version = [" << Code.Major << ','
              << Code.Minor << "]\nhost = linux\ncompile_size = 64bit\n"
              << (Code.HasDebugInformation ? "has debug info\n" : "")
              << (Code.IsCompressed ? "compressed\n" : "");
    if (!Code.Source.empty())
      std::cout << "identifier = " << Code.Source << '\n';
    if (Code.IsPtx)
      std::cout << "ptxasOptions = " << Code.AssemblerOptions << '\n';
    if (Code.IsPtx && Given.has("dump-ptx"))
      std::cout << unpack(Code) << '\n';
  }

  void extract(const ListedCode &Code, unsigned Number, const std::string &Name) const {
    if (llvm::none_of(
            Given.list(Code.IsPtx ? "extract-ptx" : "extract-elf"),
            [&](const std::string &Part) { return Part == "all" || Name.find(Part) != Name.npos; }))
      return;
    const std::string Contents = unpack(Code);
    if (!(std::ofstream(Name, std::ios::binary) << Contents << std::flush)) {
      std::remove(Name.c_str());
      throw Failure(EXIT_FAILURE, "cannot write '" + Name + "'");
    }
    std::cout << "Extracting " << (Code.IsPtx ? "PTX file and ptxas options " : "ELF file ")
              << std::setw(4) << Number << ": " << Name;
    if (Code.IsPtx)
      std::cout << " -arch=sm_" << Code.Architecture << ' ' << Code.AssemblerOptions;
    std::cout << '\n';
  }

  const Arguments &Given;
  const std::string &Path;
  unsigned PtxCount = 0, ElfCount = 0;
  bool HasFatBinary = false, HasHiddenCode = false, HasOurs = false;
};

int dump(const Arguments &Given) {
  if (Given.has("version"))
    std::cout << introduce("cuobjdump") << '\n';
  else if (Given.Operands.size() != 1)
    throw Failure(EXIT_FAILURE, "name one file; see --help");
  else
    Dumper(Given, Given.Operands.front()).dumpFile();
  return EXIT_SUCCESS;
}

} // namespace

int main(int Argc, char **Argv) {
  return runTool({"cuobjdump", "[options] FILE", Options, EXIT_FAILURE, EXIT_FAILURE,
                  /*StartsProgram=*/false, dump},
                 Argc, Argv);
}
