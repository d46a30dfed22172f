#include "driver/Packages.h"

#include <cstdlib>
#include <string>

namespace fs = std::filesystem;

namespace waste {
namespace {

using enum PackageSetting::Placement;

constexpr PackageSetting Settings[] = {
    {"LD_LIBRARY_PATH", Last, "ROOT/compat",
     "Has a file for each name of the driver, NVML and the math libraries"},
    {"PATH", LastIfSet, "ROOT/compat/bin", "Has `nvidia-smi`, for a machine with no other"},
    {"PYTHONPATH", First, "ROOT/share/wastecc/python",
     "Has the pytest plug-in, and a `sitecustomize` that goes on to load any other"},
    {"TRITON_PTXAS_PATH", IfUnsetAndPlain, "ROOT/bin/ptxas", "Triton makes no machine code"},
    {"TRITON_PTXAS_BLACKWELL_PATH", IfUnset, "ROOT/bin/ptxas", "Likewise, from sm_100 on"},
    {"PYTORCH_CUDA_ALLOC_CONF", IfUnset, "backend:cudaMallocAsync",
     "Each tensor is an allocation, so its bounds are checked"},
    {"PYTORCH_KERNEL_CACHE_PATH", IfUnset, "CACHE",
     "Machine code that was cached for a GPU stays apart"},
    {"CUPY_CACHE_DIR", IfUnset, "CACHE", "Likewise"},
    {"PYCUDA_CACHE_DIR", IfUnset, "CACHE", "Likewise"},
};

/// Empty if it cannot be made.
fs::path makeCacheFolder() {
  const char *Caches = std::getenv("XDG_CACHE_HOME"), *Home = std::getenv("HOME");
  fs::path Folder = Caches && *Caches != '\0' ? Caches : Home ? fs::path(Home) / ".cache" : "";
  std::error_code Problem;
  if (Folder.is_absolute())
    fs::create_directories(Folder /= "wastecc-packages", Problem);
  return Folder.is_absolute() && !Problem ? Folder : "";
}

std::string expand(std::string_view Value, const fs::path &Root) {
  constexpr std::string_view InRoot = "ROOT/";
  if (Value == "CACHE")
    return makeCacheFolder();
  return Value.starts_with(InRoot) ? Root / Value.substr(InRoot.size()) : fs::path(Value);
}

std::string withFolder(const std::string &List, const std::string &Folder, bool IsFirst) {
  if (List.empty())
    return Folder;
  if ((':' + List + ':').find(':' + Folder + ':') != std::string::npos)
    return List;
  return IsFirst ? Folder + ':' + List : List + ':' + Folder;
}

} // namespace

std::span<const PackageSetting> packageSettings() { return Settings; }

void applyPackageSettings(const fs::path &Root) {
  for (const auto &[Variable, Where, Pattern, Reason] : Settings) {
    const std::string Value = expand(Pattern, Root);
    const char *Earlier = std::getenv(Variable);
    if (Value.empty() || (Where == LastIfSet && (!Earlier || *Earlier == '\0')) ||
        (Where == IfUnsetAndPlain && Value.find_first_of(" \t\n\"'\\$`&|;<>()") != Value.npos))
      continue;
    if (Where >= First)
      setenv(Variable, withFolder(Earlier ? Earlier : "", Value, Where == First).c_str(),
             /*overwrite=*/1);
    else
      setenv(Variable, Value.c_str(), /*overwrite=*/0);
  }
}

} // namespace waste
