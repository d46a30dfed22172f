#include "driver/Toolkit.h"

#include "driver/ToolkitFolder.h"
#include "rewriter/job/CudaRelease.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

#include <boost/filesystem/operations.hpp>

#include <cstdlib>

using namespace llvm;
namespace fs = boost::filesystem;

namespace waste {
namespace {

bool exists(const fs::path &Path) {
  boost::system::error_code Ignored;
  return fs::exists(Path, Ignored);
}

} // namespace

Expected<Toolkit> Toolkit::locate() {
  const fs::path Root = toolkitFolder().native();
  if (Root.empty())
    return createStringError("cannot find the toolkit folder without /proc");
  Toolkit Found{Root.string(), (Root / "include").string(), (Root / "lib64").string()};
  if (!waste::exists(Root / "include" / "cuda_runtime.h"))
    return createStringError("'" + Found.Include +
                             "' lacks cuda_runtime.h; link to wastecc instead of copying it");
  return Found;
}

Error Toolkit::aimAt(const llvm::Triple &Machine, bool Links) {
  Triple = Machine.str();
  IsForeign = Machine.getArch() != llvm::Triple(sys::getProcessTriple()).getArch();
  if (!IsForeign)
    return Error::success();
  if (Machine.getArch() != llvm::Triple::aarch64 && Machine.getArch() != llvm::Triple::x86_64)
    return createStringError("the host compiler is for " + Machine.getArchName() +
                             ", and wastecc makes code for x86_64 and aarch64 only");
  const char *Folder = Machine.isAArch64() ? "sbsa-linux" : "x86_64-linux";
  Libraries = (fs::path(Root) / "targets" / Folder / "lib").string();
  if (Links && !waste::exists(fs::path(Libraries) / "libcudart.so"))
    return createStringError("'" + Libraries + "' lacks the runtime for " + Machine.getArchName() +
                             "; see docs/aarch64.md");
  return Error::success();
}

std::string Toolkit::settings() const {
  return formatv("#$ TOP={0}\n"
                 "#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice\n"
                 "#$ PATH={1}\n"
                 "#$ INCLUDES={2}\n"
                 "#$ LIBRARIES={3}\n",
                 Root, StringRef(std::getenv("PATH")), joinForShell({"-I" + Include}),
                 joinForShell({libraryFlag()}));
}

bool Toolkit::hasLibrary(const Twine &Name) const {
  return any_of(std::array{".so", ".a"}, [&](const char *Suffix) {
    return waste::exists(fs::path(Libraries) / ("lib" + Name + Suffix).str());
  });
}

Error Toolkit::checkLibrary(StringRef Name) const {
  if (!Regex("^" WASTE_NVIDIA_LIBRARIES "$").match(Name) || hasLibrary(Name))
    return Error::success();
  return createStringError("'-l" + Name + "' is not supported: wastecc does not provide " + Name);
}

std::string versionText() {
  // CMake looks for the quoted words. Meson takes the version from after the last capital V.
  return formatv("wastecc {0}, which runs CUDA on the CPU\n"
                 "A stand-in for \"nvcc: NVIDIA (R) Cuda compiler driver\"\n"
                 "Compatible with release {1}.{2}, V{1}.{2}.{3}\n",
                 WASTE_VERSION, CudaMajor, CudaMinor, CudaBuild);
}

bool holdsNvidiaHeaders(const std::string &Folder) {
  auto Has = [&](const char *Name) { return waste::exists(fs::path(Folder) / Name); };
  // conda and pip package the compiler's headers and the runtime's apart.
  return (Has("crt/host_config.h") || (Has("cuda_runtime_api.h") && Has("driver_types.h"))) &&
         !Has("waste");
}

void hideNvidiaHeadersInEnvironment() {
  for (const char *Variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    SmallVector<StringRef> Folders;
    StringRef(std::getenv(Variable)).split(Folders, ':');
    size_t Before = Folders.size();
    erase_if(Folders, [](StringRef Folder) { return holdsNvidiaHeaders(Folder.str()); });
    if (Folders.size() != Before)
      setenv(Variable, join(Folders, ":").c_str(), /*overwrite=*/1);
  }
}

} // namespace waste
