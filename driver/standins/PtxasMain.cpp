// wastecc-ptxas, also named ptxas: gives whoever assembles PTX something that wastecc can load.
//
// By itself it writes the PTX as the cubin. The hook starts it as `--wrap PTXAS ARGUMENT...` in
// place of NVIDIA's, whose cubin may be on its way to NVIDIA's other tools. That is then made as
// usual, and gains a section with the PTX.

#include "devrt/base/abi/ModuleFileFormat.h"

#include <cstring>
#include <elf.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace fs = std::filesystem;

namespace {

struct Request {
  std::string Input, Output = "elf.o";
  bool MayFuse = true, WantsVersion = false;
};

/// The other options tune machine code. Whether one takes a value need not be known, since the
/// input is the argument that names a file.
Request parse(char **Arguments) {
  Request Asked;
  for (; *Arguments; ++Arguments) {
    const std::string_view Argument = *Arguments, Name = Argument.substr(0, Argument.find('='));
    auto TakeValue = [&]() -> std::string {
      if (Name != Argument)
        return std::string(Argument.substr(Name.size() + 1));
      return Arguments[1] ? *++Arguments : "";
    };
    std::error_code Ignored;
    if (Name == "-o" || Name == "--output-file")
      Asked.Output = TakeValue();
    else if (Name == "-fmad" || Name == "--fmad")
      Asked.MayFuse = TakeValue() != "false";
    else if (Name == "-V" || Name == "--version")
      Asked.WantsVersion = true;
    else if (fs::is_regular_file(Argument, Ignored))
      Asked.Input = Argument;
  }
  return Asked;
}

int fail(const std::string &Message) {
  std::cerr << "wastecc-ptxas: error: " << Message << '\n';
  return EXIT_FAILURE;
}

std::string readFile(const std::string &Path) {
  std::ostringstream Text;
  Text << std::ifstream(Path, std::ios::binary).rdbuf();
  return std::move(Text).str();
}

int writeFile(const std::string &Path, const std::string &Bytes) {
  std::ofstream Out(Path, std::ios::binary);
  return Out << Bytes << std::flush ? EXIT_SUCCESS : fail("cannot write '" + Path + "'");
}

/// A product that names its rounding is never fused with a sum.
std::string withoutFusion(std::string_view Ptx) {
  constexpr std::string_view Product = "mul.";
  std::string Result;
  for (size_t At = 0; (At = Ptx.find(Product)) != Ptx.npos;) {
    const bool IsWholeWord = At == 0 || std::strchr(" \t\n{;", Ptx[At - 1]);
    Result += Ptx.substr(0, At + Product.size());
    Ptx.remove_prefix(At + Product.size());
    if (IsWholeWord && (Ptx.starts_with('f') || Ptx.starts_with("bf") || Ptx.starts_with("sat")))
      Result += "rn.";
  }
  return Result.append(Ptx);
}

/// With the NUL that the driver API expects.
std::string readPtx(const Request &Asked) {
  const std::string Ptx = readFile(Asked.Input);
  return (Asked.MayFuse ? Ptx : withoutFusion(Ptx)) + '\0';
}

/// The new section, the longer table of names and the table of sections all go at the end.
bool addSection(std::string &File, std::string_view Name, const std::string &Contents) {
  Elf64_Ehdr Header{};
  if (!File.starts_with(ELFMAG) || File.size() < sizeof Header)
    return false;
  std::memcpy(&Header, File.data(), sizeof Header);
  std::vector<Elf64_Shdr> Sections(Header.e_shnum);
  const size_t TableSize = Sections.size() * sizeof(Elf64_Shdr);
  if (Header.e_shstrndx >= Sections.size() || Header.e_shoff + TableSize > File.size())
    return false;
  std::memcpy(Sections.data(), &File[Header.e_shoff], TableSize);

  auto Append = [&](Elf64_Shdr &Section, const std::string &Bytes) {
    Section.sh_offset = File.size();
    Section.sh_size = Bytes.size();
    File += Bytes;
  };
  Elf64_Shdr &Names = Sections[Header.e_shstrndx], Added{};
  Added.sh_name = Names.sh_size;
  Added.sh_type = SHT_PROGBITS;
  Added.sh_addralign = 1;
  Append(Added, Contents);
  Append(Names, File.substr(Names.sh_offset, Names.sh_size).append(Name) + '\0');
  Sections.push_back(Added);

  File.append(-File.size() % alignof(Elf64_Shdr), '\0');
  Header.e_shoff = File.size();
  Header.e_shnum = Sections.size();
  File.append(reinterpret_cast<const char *>(Sections.data()), TableSize + sizeof Added);
  std::memcpy(File.data(), &Header, sizeof Header);
  return true;
}

int wrap(char **Command) {
  // The hook would put this program in its place again.
  unsetenv("LD_AUDIT");
  pid_t Child = 0;
  int Status = 0;
  if (posix_spawn(&Child, Command[0], nullptr, nullptr, Command, environ) != 0 ||
      waitpid(Child, &Status, 0) != Child)
    return fail("cannot run '" + std::string(Command[0]) + "'");
  if (Status != 0)
    return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
  const Request Asked = parse(Command + 1);
  std::error_code Ignored;
  if (Asked.Input.empty() || !fs::is_regular_file(Asked.Output, Ignored))
    return EXIT_SUCCESS;
  std::string Cubin = readFile(Asked.Output);
  return addSection(Cubin, waste::abi::modulefile::PtxSection, readPtx(Asked))
             ? writeFile(Asked.Output, Cubin)
             : EXIT_SUCCESS;
}

} // namespace

int main(int Argc, char **Argv) {
  if (Argc > 2 && std::string_view(Argv[1]) == "--wrap")
    return wrap(Argv + 2);
  const Request Asked = parse(Argv + 1);
  if (Asked.WantsVersion) {
    // Triton picks its version of PTX by this release, and before 3.5 it refuses 13.
    std::cout << "wastecc-ptxas " WASTE_VERSION ", which passes PTX on\n"
                 "Compatible with release 12.8, V12.8.93\n";
    return EXIT_SUCCESS;
  }
  if (Asked.Input.empty())
    return fail("no argument names a file of PTX");
  return writeFile(Asked.Output, readPtx(Asked));
}
