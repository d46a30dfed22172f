// The files that one run of wastecc writes.
//
// Steps write each output into a private folder beside its destination, and commit() renames it
// into place. So no output is ever seen half written, parallel runs do not meet, and a tool that
// outlives an interruption has nowhere left to write.
#pragma once

#include "llvm/Support/Error.h"

#include <boost/filesystem/path.hpp>

#include <string>
#include <vector>

namespace waste {

class Workspace {
public:
  explicit Workspace(const boost::filesystem::path &TemporaryRoot);
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;

  /// These choose names, and touch no file. Each returns the path that a step should write.
  std::string temporary(const std::string &Name);
  std::string output(const std::string &Destination);
  /// For a tool that derives other names from that of its output.
  std::string outputInPlace(const std::string &Destination);

  std::vector<std::string> destinations() const;
  const boost::filesystem::path &temporaryFolder() const { return TemporaryFolder; }

  /// Makes the folders.
  llvm::Error open();
  llvm::Error commit();
  /// Removes the destinations too, so that no stale file passes for the result of a failed run.
  void removeOutputs();
  /// Removes the folders.
  void close();

private:
  struct Output {
    boost::filesystem::path Written, Destination;

    bool isStaged() const { return Written != Destination; }
  };

  boost::filesystem::path TemporaryFolder;
  unsigned TemporaryCount = 0;
  std::vector<Output> Outputs;
  std::vector<boost::filesystem::path> OpenFolders;
};

} // namespace waste
