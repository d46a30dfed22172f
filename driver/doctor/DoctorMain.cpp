// wastecc-doctor [PROGRAM]: says whether a program or a Python environment can run, and what to
// change if not. `waste --doctor` starts it in the environment that the program would get.

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/cpu/Cpu.h"
#include "driver/ToolkitFolder.h"
#include "driver/doctor/Children.h"
#include "driver/doctor/Program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

#include <elf.h>
#include <fstream>

using namespace llvm;
using namespace waste;
using namespace waste::doctor;
namespace fs = std::filesystem;

namespace {

/// As `waste` seeks it.
std::string findProgram(const std::string &Name) {
  const ErrorOr<std::string> Found = sys::findProgramByName(Name);
  return Found && !Name.empty() ? *Found : Name;
}

void examineMachine(Diagnosis &Result) {
  Result.approve("wastecc " WASTE_VERSION " is in " + toolkitFolder().native());
  const abi::CpuLevel Level = cpu::hostLevel();
  const std::string Processor = "the processor is " + std::string(abi::nameOfCpuLevel(Level));
  if (Level < abi::Avx2Level)
    Result.warn(Processor + ", so kernels are slow", "let a virtual machine pass AVX2 on");
  else
    Result.approve(Processor);
}

/// Builds a program, and runs it with a check that needs the JIT plug-in.
void examineToolkit(Diagnosis &Result) {
  SmallString<128> Scratch;
  if (const std::error_code Problem = sys::fs::createUniqueDirectory("wastecc", Scratch))
    return Result.reject("cannot make a temporary folder: " + Problem.message(), "set TMPDIR");
  const fs::path Folder = Scratch.c_str(), Programs = toolkitFolder() / "bin";
  std::ofstream(Folder / "trial.cu")
      << "__managed__ int sum;\n"
         "__global__ void count() { atomicAdd(&sum, 1); }\n"
         "int main() { count<<<2, 32>>>(); return cudaDeviceSynchronize() || sum != 64; }\n";
  const Answer Built = ask({Programs / "wastecc", Folder / "trial.cu", "-o", Folder / "trial"});
  if (!Built.HasSucceeded)
    Result.reject("wastecc cannot build a program:\n    " + join(Built.Lines, "\n    "),
                  "install g++, or name a C++ compiler in NVCC_CCBIN");
  else if (const Answer Ran = ask({Programs / "waste", "--check=race", Folder / "trial"});
           !Ran.HasSucceeded)
    Result.reject("a program that wastecc built fails:\n    " + join(Ran.Lines, "\n    "),
                  "install wastecc again, or set TMPDIR to a folder that may hold programs");
  else
    Result.approve("wastecc builds a kernel, which runs under the checks");
  std::error_code Ignored;
  fs::remove_all(Folder, Ignored);
}

void examinePython(const std::string &Interpreter, Diagnosis &Result) {
  // Each line of the script's is "LEVEL<tab>TEXT<tab>REMEDY".
  const Answer Said =
      ask({findProgram(Interpreter), toolkitFolder() / "share/wastecc/doctor_packages.py"});
  if (!Said.HasSucceeded)
    return Result.reject(Interpreter + " fails:\n    " + join(Said.Lines, "\n    "),
                         "name a working Python, 3.8 or later");
  for (const std::string &Line : Said.Lines) {
    SmallVector<StringRef> Parts;
    StringRef(Line).split(Parts, '\t');
    if (Parts.size() != 3)
      continue;
    if (Parts[0] == "ok")
      Result.approve(Parts[1].str());
    else
      (Result.*(Parts[0] == "warning" ? &Diagnosis::warn : &Diagnosis::reject))(Parts[1].str(),
                                                                                Parts[2].str());
  }
}

bool isPython(StringRef Path) {
  return StringRef(fs::path(Path.str()).filename().native()).starts_with("python");
}

/// The word of a "#!" line that names Python, or nothing.
std::string pythonOfScript(StringRef FirstLine) {
  SmallVector<StringRef> Words;
  if (FirstLine.consume_front("#!"))
    SplitString(FirstLine, Words);
  const auto *Found = find_if(Words, isPython);
  return Found == Words.end() ? "" : Found->str();
}

void examine(const std::string &Name, Diagnosis &Result) {
  std::error_code Ignored;
  const std::string Path =
      fs::is_directory(Name, Ignored) ? Name + "/bin/python" : findProgram(Name);
  // As activating it would. Packages find CUDA's headers by this.
  if (fs::is_directory(Name + "/conda-meta", Ignored))
    setenv("CONDA_PREFIX", fs::absolute(Name).c_str(), /*overwrite=*/1);
  std::string Start(256, '\0');
  if (!fs::is_regular_file(Path, Ignored) ||
      std::ifstream(Path).read(Start.data(), Start.size()).gcount() == 0)
    return Result.reject(Path + ": there is no such file, or it cannot be read",
                         "name a program, a library, a Python or the folder of its environment");
  if (const std::string Named = pythonOfScript(Start.substr(0, Start.find('\n'))); !Named.empty())
    examinePython(Named, Result);
  else if (Path.ends_with(".py"))
    examinePython("python3", Result);
  else if (isPython(Path))
    examinePython(Path, Result);
  else if (Start.starts_with(ELFMAG))
    examineProgram(Path, Result);
  else
    Result.reject(Path + ": it is neither a compiled program nor Python's",
                  "for a script, name the program that it starts");
}

} // namespace

int main(int Argc, char **Argv) {
  Diagnosis Result;
  examineMachine(Result);
  if (Argc > 1)
    examine(Argv[1], Result);
  else
    examineToolkit(Result);
  std::cout << (Argc > 1 ? Argv[1] : "wastecc")
            << (Result.HasProblem   ? " cannot run as it is.\n"
                : Result.HasWarning ? " can run, apart from what the warnings name.\n"
                                    : " can run.\n");
  return Result.HasProblem ? EXIT_FAILURE : EXIT_SUCCESS;
}
