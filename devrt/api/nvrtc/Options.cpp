#include "devrt/api/nvrtc/Options.h"

#include <algorithm>
#include <cstdint>

namespace waste::nvrtc {
namespace {

enum class Treatment : uint8_t { Same, Relocatable, Ignored };

struct OptionInfo {
  std::string_view Long, Short;
  Treatment How = Treatment::Same;
};

constexpr OptionInfo Options[] = {
    {"--gpu-architecture", "-arch"},
    {"--relocatable-device-code", "-rdc"},
    {"--device-debug", "-G"},
    {"--dopt", "-dopt"},
    {"--ftz", "-ftz"},
    {"--fmad", "-fmad"},
    {"--prec-div", "-prec-div"},
    {"--prec-sqrt", "-prec-sqrt"},
    {"--use_fast_math", "-use_fast_math"},
    {"--define-macro", "-D"},
    {"--undefine-macro", "-U"},
    {"--include-path", "-I"},
    {"--pre-include", "-include"},
    {"--std", "-std"},
    {"--disable-warnings", "-w"},
    {"--Werror", "-Werror"},
    {"--device-as-default-execution-space", "-default-device"},
    {"--device-c", "-dc", Treatment::Relocatable},
    {"--dlink-time-opt", "-dlto", Treatment::Relocatable},
    {"--device-w", "-dw", Treatment::Ignored},
    {"--extensible-whole-program", "-ewp", Treatment::Ignored},
    {"--generate-line-info", "-lineinfo", Treatment::Ignored},
    {"--Ofast-compile", "-Ofc", Treatment::Ignored},
    {"--ptxas-options", "-Xptxas", Treatment::Ignored},
    {"--maxrregcount", "-maxrregcount", Treatment::Ignored},
    {"--extra-device-vectorization", "-extra-device-vectorization", Treatment::Ignored},
    {"--modify-stack-limit", "-modify-stack-limit", Treatment::Ignored},
    {"--gen-opt-lto", "-gen-opt-lto", Treatment::Ignored},
    {"--jump-table-density", "-jtd", Treatment::Ignored},
    {"--device-stack-protector", "-device-stack-protector", Treatment::Ignored},
    {"--no-cache", "-no-cache", Treatment::Ignored},
    {"--frandom-seed", "-frandom-seed", Treatment::Ignored},
    {"--no-source-include", "-no-source-include", Treatment::Ignored},
    {"--builtin-move-forward", "-builtin-move-forward", Treatment::Ignored},
    {"--builtin-initializer-list", "-builtin-initializer-list", Treatment::Ignored},
    {"--pch", "-pch", Treatment::Ignored},
    {"--pch-dir", "-pch-dir", Treatment::Ignored},
    {"--restrict", "-restrict", Treatment::Ignored},
    {"--device-int128", "-device-int128", Treatment::Ignored},
    {"--device-float128", "-device-float128", Treatment::Ignored},
    {"--optimization-info", "-opt-info", Treatment::Ignored},
    {"--display-error-number", "-err-no", Treatment::Ignored},
    {"--no-display-error-number", "-no-err-no", Treatment::Ignored},
    {"--diag-error", "-diag-error", Treatment::Ignored},
    {"--diag-suppress", "-diag-suppress", Treatment::Ignored},
    {"--diag-warn", "-diag-warn", Treatment::Ignored},
    {"--brief-diagnostics", "-brief-diag", Treatment::Ignored},
    {"--split-compile", "-split-compile", Treatment::Ignored},
    {"--minimal", "-minimal", Treatment::Ignored},
    {"--version-ident", "-dQ", Treatment::Ignored},
    {"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", Treatment::Ignored},
};

size_t nameLength(std::string_view Option) {
  for (std::string_view TouchesValue : {"-D", "-U", "-I"})
    if (Option.starts_with(TouchesValue))
      return TouchesValue.size();
  return std::min(Option.find_first_of("= "), Option.size());
}

/// nvcc splits a value at its commas and takes backslashes for escapes, and NVRTC does neither.
std::string escapeCommas(std::string_view Value) {
  std::string Escaped;
  for (char Character : Value)
    Escaped += Character == ',' || Character == '\\' ? std::string{'\\', Character}
                                                     : std::string{Character};
  return Escaped;
}

} // namespace

bool needsNextOption(std::string_view Option) {
  constexpr std::string_view Names[] = {"-D",      "--define-macro", "-U",       "--undefine-macro",
                                        "-I",      "--include-path", "-include", "--pre-include",
                                        "-Xptxas", "--ptxas-options"};
  return std::ranges::count(Names, Option) != 0;
}

bool translateOption(std::string_view Option, std::vector<std::string> &Arguments) {
  const std::string_view Name = Option.substr(0, nameLength(Option));
  const OptionInfo *Info = std::ranges::find_if(
      Options, [&](const OptionInfo &Row) { return Row.Long == Name || Row.Short == Name; });
  if (Info == std::end(Options))
    return Option.empty();
  if (Info->How == Treatment::Relocatable)
    Arguments.emplace_back("--relocatable-device-code=true");
  if (Info->How != Treatment::Same)
    return true;
  Arguments.emplace_back(Info->Long);
  if (const size_t Value = Option.find_first_not_of("= ", Name.size()); Value != Option.npos)
    Arguments.back() += "=" + escapeCommas(Option.substr(Value));
  return true;
}

} // namespace waste::nvrtc
