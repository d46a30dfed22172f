// The `annotate` attributes that carry CUDA's qualifiers through plain C++.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace waste::annotation {

constexpr llvm::StringLiteral Host = "waste.host";
constexpr llvm::StringLiteral Device = "waste.device";
constexpr llvm::StringLiteral Global = "waste.global";
constexpr llvm::StringLiteral Shared = "waste.shared";
constexpr llvm::StringLiteral Constant = "waste.constant";
constexpr llvm::StringLiteral Managed = "waste.managed";

/// From `#pragma nv_exec_check_disable`: the function may name callees of the other side.
constexpr llvm::StringLiteral Unchecked = "waste.unchecked";

/// From the macros in host_defines.h.
constexpr llvm::StringLiteral LaunchBounds = "waste.launch_bounds";
constexpr llvm::StringLiteral ClusterDims = "waste.cluster_dims";
constexpr llvm::StringLiteral GridConstant = "waste.grid_constant";

/// From the device library: -ftz=true does not apply to the function.
constexpr llvm::StringLiteral KeepsDenormals = "waste.keeps_denormals";

/// Not an attribute: in inline PTX, it goes before the letter of a constraint.
constexpr llvm::StringLiteral PtxConstraint = "r#";
/// PTX's kinds of register, and its constant string.
constexpr llvm::StringLiteral PtxLetters = "hrlfdqC";
constexpr llvm::StringLiteral ConstraintModifiers = "=+&";

} // namespace waste::annotation
