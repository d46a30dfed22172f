// PTX as it is written. Names are views of the text, which must outlive the tree.
#pragma once

#include "devrt/ptx/Type.h"

#include <array>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace waste::ptx::syntax {

struct Operand {
  enum class Form : uint8_t {
    Name,     ///< `%r1`, `%tid.x`, `!p`, `table+8`
    Integer,  ///< `-1`
    Single,   ///< `0f3F800000`
    Double,   ///< `0d3FF0000000000000`, `1.0`
    Brackets, ///< `[%rd1+4]`, `[texture, {x, y}]`
    Braces,   ///< `{a, b}`
    List,     ///< `(a, b)`
    Pair,     ///< `a|p`
  };

  Form Kind = Form::Name;
  bool IsNegated = false;
  bool IsUnsigned = false; ///< Of an integer.
  std::string_view Name, Selector;
  uint64_t Bits = 0; ///< A literal's, or what is added to a name.
  std::vector<Operand> Parts;

  /// What a number gives as a value of this type.
  uint64_t bitsAs(Type Wanted) const;
};

struct Instruction {
  std::string_view Text, Opcode;
  std::vector<std::string_view> Modifiers; ///< Without their dots.
  std::optional<Operand> Guard;
  std::vector<Operand> Operands;
};

enum class Linkage : uint8_t { Private, Visible, Weak, External };

/// The 8 bytes at Offset of an initializer hold what must be added to the address of Name.
struct Reference {
  uint64_t Offset;
  std::string_view Name;
};

struct Declaration {
  std::string_view Name;
  uint32_t Line = 0;
  Space Where = Space::Register;
  Linkage Reach = Linkage::Private;
  Type Element;
  uint32_t VectorLength = 1;
  uint32_t Alignment = 0;
  uint32_t Range = 0; ///< The 9 of `%r<9>`.
  uint64_t Size = 0;
  bool IsManaged = false;
  bool IsOpaque = false; ///< A texture, sampler or surface reference.
  std::string Initial;   ///< May be shorter than Size.
  std::vector<Reference> References;
};

struct Label {
  std::string_view Name;
  std::vector<std::string_view> Targets; ///< Of a `.branchtargets`.
};

struct Location {
  using Triple = std::array<uint32_t, 3>; ///< File, line and column.
  Triple At{};
  std::optional<Triple> InlinedAt;
};

enum class Brace : uint8_t { Open, Close };

struct Statement {
  uint32_t Line;
  std::variant<Instruction, Declaration, Label, Location, Brace> Is;
};

/// What lies between a function's braces.
struct UnreadBody {
  std::string_view Text;
  uint32_t Line = 0;
  bool MayDeclareGlobals = false; ///< Variables in global or constant memory.
};

struct Function {
  std::string_view Name;
  uint32_t Line = 0;
  Linkage Reach = Linkage::Private;
  bool IsKernel = false, IsDefined = false;
  std::vector<Declaration> Results, Parameters;
  uint32_t MaxThreads = 0, MaxClusterSize = 0;
  std::array<uint32_t, 3> BlockShape{}, ClusterShape{};
  bool NeedsCluster = false, GridCountsClusters = false;
  /// Only a kernel from before PTX 1.4 lacks one. Its body begins with its parameters.
  bool HasParameterList = false;
  UnreadBody Text;
  std::vector<Statement> Body; ///< Empty until parseBody has read the text.
};

struct Module {
  uint32_t Version = 0; ///< 78 for 7.8.
  uint32_t Architecture = 0;
  bool IsDebug = false;
  std::map<uint32_t, std::string> Files;
  std::vector<Declaration> Variables;
  std::vector<Function> Functions;
  std::vector<std::pair<std::string_view, std::string_view>> Aliases;
};

} // namespace waste::ptx::syntax
