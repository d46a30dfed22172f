#include "driver/doctor/Children.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <fstream>
#include <unistd.h>

using namespace llvm;

namespace waste::doctor {

Answer ask(const std::vector<std::string> &Command, const std::vector<std::string> &Settings) {
  SmallString<128> Output;
  if (const std::error_code Problem = sys::fs::createTemporaryFile("wastecc", "txt", Output))
    return {{"cannot make a temporary file: " + Problem.message()}, false};
  const FileRemover Remover(Output);

  std::vector<StringRef> Environment = toStringRefArray(environ);
  Environment.insert(Environment.end(), Settings.begin(), Settings.end());
  std::string Problem;
  const int Status = sys::ExecuteAndWait(
      Command.front(), std::vector<StringRef>(Command.begin(), Command.end()), Environment,
      {"", Output.str(), Output.str()}, /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Problem);

  Answer Result{{}, Status == 0};
  std::ifstream File(Output.c_str());
  for (std::string Line; std::getline(File, Line);)
    Result.Lines.push_back(Line);
  if (!Problem.empty())
    Result.Lines.push_back(Problem);
  return Result;
}

} // namespace waste::doctor
