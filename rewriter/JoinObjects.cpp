#include "rewriter/JoinObjects.h"

#include "rewriter/Backend.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace waste {

Expected<std::string> joinObjects(StringRef HostCompiler, ArrayRef<std::string> Objects) {
  TimeTraceScope Timed("Join objects");
  ErrorOr<std::string> Program = sys::findProgramByName(HostCompiler);
  if (!Program)
    return createStringError("cannot find the host compiler '" + HostCompiler + "'");
  SmallString<128> Folder;
  if (std::error_code Problem = sys::fs::createUniqueDirectory("parts", Folder))
    return createFileError(Folder, Problem);
  const auto Remove = make_scope_exit([&] { std::ignore = sys::fs::remove_directories(Folder); });

  const std::string Joined = (Folder + "/joined.o").str();
  // A wrapper may turn a sanitizer on, whose runtime belongs only in the final link.
  std::vector<std::string> Command = {HostCompiler.str(),  "-r", "-nostdlib", "-fno-lto",
                                      "-fno-sanitize=all", "-o", Joined};
  for (auto [Index, Object] : enumerate(Objects))
    if (Error Failure =
            writeFile(Command.emplace_back((Folder + "/" + Twine(Index) + ".o").str()), Object))
      return Failure;
  if (sys::ExecuteAndWait(*Program, to_vector_of<StringRef>(Command)) != 0)
    return createStringError("'" + HostCompiler + " -r' cannot join the objects of the kernels");
  ErrorOr<std::unique_ptr<MemoryBuffer>> Contents = MemoryBuffer::getFile(Joined);
  if (!Contents)
    return createFileError(Joined, Contents.getError());
  return (*Contents)->getBuffer().str();
}

} // namespace waste
