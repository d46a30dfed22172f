// What packages need from the environment in order to run under `waste`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace waste {

struct PackageSetting {
  enum Placement : uint8_t {
    IfUnset,
    IfUnsetAndPlain, ///< The package gives the value to a shell, with no quotes.
    First,           ///< In a list of folders.
    Last,
    LastIfSet, ///< Without the variable there is a default list.
  };

  const char *Variable;
  Placement Where;
  std::string_view Value; ///< ROOT stands for the toolkit, and CACHE for a folder of caches.
  std::string_view Reason;
};

std::span<const PackageSetting> packageSettings();

/// Changes this process's environment. Root is the toolkit's folder.
void applyPackageSettings(const std::filesystem::path &Root);

} // namespace waste
