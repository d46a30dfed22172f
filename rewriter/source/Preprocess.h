// Preprocesses a CUDA file, once for each side if the sides differ.
#pragma once

#include "rewriter/job/Invocation.h"
#include "rewriter/source/Token.h"

namespace waste {

struct OtherSource {
  DeviceOptions Options;
  std::unique_ptr<TokenizedSource> Source; ///< Null if it is plainly the same as the device side.
};

struct PreprocessedSides {
  std::unique_ptr<TokenizedSource> Device;
  std::unique_ptr<TokenizedSource> Host;    ///< Null if the file never asks which side it is on.
  std::vector<OtherSource> ForOtherCards;   ///< Those of the job that have no error.
  std::vector<std::string> HostOnlyHeaders; ///< With those of the other cards.
  std::string DependencyRule;               ///< For make, if asked for. It covers both sides.
  std::string DependencyFile;               ///< Where the rule is wanted, or "-".
  bool HidClang = false;                    ///< From a file that asks for it; see Identity.cpp.
};

/// Errors go to Diags, and leave the result incomplete.
PreprocessedSides preprocess(const CompileJob &Job, const Invocation &Settings, Diagnostics &Diags);

/// The device side as -E shows it: with a marker for every header, even one without tokens.
std::string preprocessToText(const CompileJob &Job, const Invocation &Settings, Diagnostics &Diags);

} // namespace waste
