#include "driver/Inputs.h"

#include "driver/OptionTable.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

#include <boost/filesystem/operations.hpp>

using namespace llvm;
using namespace llvm::opt;
namespace fs = boost::filesystem;

namespace waste {
namespace {

Error checkReadable(const std::string &Path) {
  boost::system::error_code Problem;
  fs::file_status Status = fs::status(Path, Problem);
  if (Status.type() == fs::file_not_found) {
    // A word with no dot or slash may be an option that has lost its dash.
    bool BareWord = Path.find_first_of("./") == std::string::npos;
    return createStringError("no such file: '" + Path + "'" +
                             (BareWord ? suggestOption("-" + Path, /*MaxEdits=*/1) : ""));
  }
  if (Problem)
    return createStringError("cannot read '" + Path + "': " + Problem.message());
  if (fs::is_directory(Status))
    return createStringError("'" + Path + "' is a folder, not a file");
  return Error::success();
}

Expected<InputKind> classify(const ArgList &Args, const std::string &Path, bool IsOnlyInput) {
  InputKind Named = kindByName(Path);
  if (Named == InputKind::Object || Named == InputKind::Library)
    return Named;
  if (Args.hasArg(OPT_language))
    return StringSwitch<InputKind>(Args.getLastArgValue(OPT_language))
        .Case("c", InputKind::C)
        .Case("c++", InputKind::Cpp)
        .Default(InputKind::Cuda);
  if (Named != InputKind::Program)
    return Named;
  if (Regex(R"(\.(ptx|cubin|fatbin)$)").match(Path))
    return createStringError("'" + Path + "' is a module, which is for the driver API to load");
  if (IsOnlyInput && Args.hasArg(OPT_run))
    return Named;
  return createStringError("cannot tell from its name what '" + Path +
                           "' is; if it is CUDA source, add '-x cu'");
}

} // namespace

InputKind kindByName(StringRef Path) {
  if (Regex(R"(\.so(\.[0-9]+)*$)").match(Path))
    return InputKind::Library;
  return StringSwitch<InputKind>(fs::path(Path.str()).extension().string())
      .Case(".cu", InputKind::Cuda)
      .Case(".c", InputKind::C)
      .Cases(".cpp", ".cc", ".cxx", ".c++", ".C", InputKind::Cpp)
      .Cases(".o", ".obj", InputKind::Object)
      .Cases(".a", ".lib", InputKind::Library)
      .Default(InputKind::Program);
}

bool asksHostCompilerQuestion(const ArgList &Args) {
  static const Regex Question("^(--?(version|help|target-help|print-.*)|"
                              "-dump(fullversion|version|machine|specs))$");
  return any_of(Args.getAllArgValues(OPT_compiler_options),
                [](StringRef Flag) { return Question.match(Flag); }) &&
         all_of(Args.getAllArgValues(OPT_INPUT), [](StringRef Path) {
           return is_contained({InputKind::C, InputKind::Cpp}, kindByName(Path));
         });
}

Expected<std::vector<Input>> findInputs(const ArgList &Args) {
  std::vector<std::string> Paths = Args.getAllArgValues(OPT_INPUT);
  if (Paths.empty())
    return createStringError("no input files; see 'wastecc --help'");
  std::vector<Input> Inputs;
  for (const std::string &Path : Paths) {
    if (Error Failure = asksHostCompilerQuestion(Args) ? Error::success() : checkReadable(Path))
      return Failure;
    Expected<InputKind> Kind = classify(Args, Path, Paths.size() == 1);
    if (!Kind)
      return Kind.takeError();
    Inputs.push_back({Path, *Kind});
  }
  return Inputs;
}

} // namespace waste
