#include "driver/Workspace.h"

#include <boost/filesystem/operations.hpp>

using namespace llvm;
namespace fs = boost::filesystem;
using boost::system::error_code;

namespace waste {
namespace {

fs::path privateFolderIn(const fs::path &Parent) {
  return Parent / fs::unique_path(".wastecc-%%%%%%%%%%%%");
}

Error cannotWrite(const fs::path &Path, const Twine &Reason) {
  return createStringError("cannot write '" + Path.string() + "': " + Reason);
}

/// Standard output, /dev/null, a pipe and the like, which must be neither replaced nor removed.
bool isStream(const fs::path &Path) {
  error_code Ignored;
  return Path == "-" || Path == "/dev/stdout" || Path.parent_path() == "/dev/fd" ||
         fs::is_other(Path, Ignored);
}

} // namespace

Workspace::Workspace(const fs::path &TemporaryRoot)
    : TemporaryFolder(privateFolderIn(TemporaryRoot)) {}

std::string Workspace::temporary(const std::string &Name) {
  return (TemporaryFolder / (std::to_string(++TemporaryCount) + "-" + Name)).string();
}

std::string Workspace::output(const std::string &Destination) {
  fs::path Path = Destination;
  if (isStream(Path))
    return Destination;
  Outputs.push_back({privateFolderIn(Path.parent_path()) / Path.filename(), Path});
  return Outputs.back().Written.string();
}

std::string Workspace::outputInPlace(const std::string &Destination) {
  if (!isStream(Destination))
    Outputs.push_back({Destination, Destination});
  return Destination;
}

std::vector<std::string> Workspace::destinations() const {
  std::vector<std::string> Paths;
  Paths.reserve(Outputs.size());
  for (const Output &File : Outputs)
    Paths.push_back(File.Destination.string());
  return Paths;
}

Error Workspace::open() {
  error_code Problem;
  auto MakeFolder = [&](const fs::path &Folder) {
    if (!fs::create_directory(Folder, Problem))
      return false;
    OpenFolders.push_back(Folder);
    fs::permissions(Folder, fs::owner_all, Problem);
    return true;
  };
  for (const Output &File : Outputs) {
    if (fs::is_directory(File.Destination, Problem))
      return cannotWrite(File.Destination, "it is a folder");
    if (File.isStaged() && !MakeFolder(File.Written.parent_path()))
      return cannotWrite(File.Destination, Problem.message());
  }
  if (!MakeFolder(TemporaryFolder))
    return createStringError("cannot make temporary files in '" +
                             TemporaryFolder.parent_path().string() + "': " + Problem.message());
  return Error::success();
}

Error Workspace::commit() {
  for (const Output &File : Outputs) {
    error_code Problem;
    // A tool that was only asked to check its input, or to print its version, writes nothing.
    if (!File.isStaged() || !fs::exists(File.Written, Problem))
      continue;
    fs::rename(File.Written, File.Destination, Problem);
    if (Problem)
      return cannotWrite(File.Destination, Problem.message());
  }
  return Error::success();
}

void Workspace::removeOutputs() {
  error_code Ignored;
  for (const Output &File : Outputs)
    if (fs::is_regular_file(File.Destination, Ignored))
      fs::remove(File.Destination, Ignored);
}

void Workspace::close() {
  error_code Ignored;
  for (const fs::path &Folder : OpenFolders)
    fs::remove_all(Folder, Ignored);
  OpenFolders.clear();
}

} // namespace waste
