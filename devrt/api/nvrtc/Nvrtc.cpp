// The entry points of NVRTC.
#include "headers/nvrtc.h"

#include "devrt/api/nvrtc/Compiler.h"
#include "devrt/api/nvrtc/Options.h"
#include "headers/cuda_runtime_api.h"

#include <algorithm>
#include <cstring>
#include <span>

using namespace waste::nvrtc;

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): CUDA's name.
struct _nvrtcProgram {
  Source Input;
  std::string Log;
  std::optional<Compiled> Result;
};

namespace {

constexpr int Architectures[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

nvrtcResult check(nvrtcProgram Program, const void *Argument) {
  if (!Program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  return Argument ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

using TextOf = const char *(*)(const _nvrtcProgram &);

const char *logOf(const _nvrtcProgram &Program) { return Program.Log.c_str(); }
const char *moduleOf(const _nvrtcProgram &Program) {
  return Program.Result ? Program.Result->Module.c_str() : "";
}

nvrtcResult giveSize(nvrtcProgram Program, TextOf Text, size_t *Size) {
  const nvrtcResult Status = check(Program, Size);
  if (Status == NVRTC_SUCCESS)
    *Size = std::strlen(Text(*Program)) + 1;
  return Status;
}

nvrtcResult giveText(nvrtcProgram Program, TextOf Text, char *Buffer) {
  const nvrtcResult Status = check(Program, Buffer);
  if (Status == NVRTC_SUCCESS)
    std::memcpy(Buffer, Text(*Program), std::strlen(Text(*Program)) + 1);
  return Status;
}

/// Whether a program has passed Count strings.
bool areStrings(const char *const *Strings, int Count) {
  return Count == 0 ||
         (Count > 0 && Strings && std::ranges::count(std::span(Strings, Count), nullptr) == 0);
}

} // namespace

const char *nvrtcGetErrorString(nvrtcResult Result) {
  switch (Result) {
#define WASTE_NVRTC_RESULT(Name, Value)                                                            \
  case Name:                                                                                       \
    return #Name;
#include "headers/waste/nvrtc_results.def"
#undef WASTE_NVRTC_RESULT
  }
  return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *Major, int *Minor) {
  if (!Major || !Minor)
    return NVRTC_ERROR_INVALID_INPUT;
  *Major = CUDART_VERSION / 1000;
  *Minor = CUDART_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *Count) {
  if (!Count)
    return NVRTC_ERROR_INVALID_INPUT;
  *Count = std::ssize(Architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *Result) {
  if (!Result)
    return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(Architectures, Result);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *Program, const char *Text, const char *Name,
                               int HeaderCount, const char *const *Headers,
                               const char *const *IncludeNames) {
  if (!Program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  if (!Text || !areStrings(Headers, HeaderCount) || !areStrings(IncludeNames, HeaderCount))
    return NVRTC_ERROR_INVALID_INPUT;
  *Program = new _nvrtcProgram;
  Source &Input = (*Program)->Input;
  Input.Main = {Name && *Name ? Name : "default_program", Text};
  for (int Index = 0; Index < HeaderCount; ++Index)
    Input.Headers.push_back({IncludeNames[Index], Headers[Index]});
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *Program) {
  if (!Program || !*Program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  delete *Program;
  *Program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram Program, int OptionCount, const char *const *Options) {
  if (!Program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  if (!areStrings(Options, OptionCount))
    return NVRTC_ERROR_INVALID_INPUT;
  Program->Result.reset();
  std::vector<std::string> Arguments;
  for (int Index = 0; Index < OptionCount; ++Index) {
    std::string Option = Options[Index];
    if (needsNextOption(Option) && Index + 1 < OptionCount)
      Option += std::string("=") + Options[++Index];
    if (!translateOption(Option, Arguments)) {
      Program->Log = "nvrtc: error: the option '" + Option + "' is unknown or not supported\n";
      return NVRTC_ERROR_INVALID_OPTION;
    }
  }
  Program->Result = compile(Program->Input, std::move(Arguments), Program->Log);
  return Program->Result ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram Program, size_t *Size) {
  return giveSize(Program, logOf, Size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram Program, char *Log) {
  return giveText(Program, logOf, Log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram Program, size_t *Size) {
  return giveSize(Program, moduleOf, Size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram Program, char *Code) {
  return giveText(Program, moduleOf, Code);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram Program, size_t *Size) {
  return nvrtcGetPTXSize(Program, Size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram Program, char *Code) { return nvrtcGetPTX(Program, Code); }
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram Program, size_t *Size) {
  return nvrtcGetPTXSize(Program, Size);
}
nvrtcResult nvrtcGetLTOIR(nvrtcProgram Program, char *Code) { return nvrtcGetPTX(Program, Code); }

nvrtcResult nvrtcAddNameExpression(nvrtcProgram Program, const char *Expression) {
  if (const nvrtcResult Status = check(Program, Expression))
    return Status;
  if (Program->Result)
    return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  Program->Input.NameExpressions.emplace_back(Expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram Program, const char *Expression, const char **Name) {
  if (const nvrtcResult Status = check(Program, Expression ? static_cast<void *>(Name) : nullptr))
    return Status;
  if (!Program->Result)
    return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const std::vector<std::string> &Asked = Program->Input.NameExpressions;
  const std::vector<std::string> &Lowered = Program->Result->LoweredNames;
  const size_t Index = std::ranges::find(Asked, Expression) - Asked.begin();
  if (Index >= Lowered.size() || Lowered[Index].empty())
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *Name = Lowered[Index].c_str();
  return NVRTC_SUCCESS;
}
