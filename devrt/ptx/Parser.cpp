#include "devrt/ptx/Parser.h"

#include "devrt/ptx/OperandParser.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace waste::ptx {
namespace {

using namespace syntax;
using Category = Token::Category;

constexpr uint32_t MaxAlignment = 1 << 16;

/// An architecture, and the version of PTX that it and all later ones need.
constexpr std::pair<uint32_t, uint32_t> FirstVersions[] = {
    {70, 60}, {72, 61}, {75, 63}, {80, 70}, {86, 71}, {87, 73}, {89, 78}, {100, 86}, {120, 87}};

/// The text between the quotes, in which octal escapes stand for bytes.
std::string unquote(std::string_view Quoted) {
  std::string Text;
  for (size_t At = 1; At + 1 < Quoted.size(); ++At) {
    std::string_view Octal = Quoted.substr(At + 1, 3);
    if (Quoted[At] != '\\') {
      Text += Quoted[At];
    } else if (Octal.find_first_not_of("01234567") == std::string_view::npos) {
      Text += static_cast<char>(std::stoi(std::string(Octal), nullptr, 8));
      At += Octal.size();
    } else {
      Text += Quoted[++At];
    }
  }
  return Text;
}

class Parser : OperandParser {
public:
  explicit Parser(std::string_view Text, uint32_t FirstLine = 1) : OperandParser(Text, FirstLine) {
    if (Text.size() > MaxTextSize)
      fail("the text is longer than " + std::to_string(MaxTextSize) + " bytes");
  }

  Module module() {
    expect(".version");
    Whole.Version = std::lround(10 * std::bit_cast<double>(literal().bitsAs(F64)));
    while (!at(Category::End))
      topLevel();
    if (!Whole.Architecture)
      fail("there is no .target directive");
    return std::move(Whole);
  }

  std::vector<Statement> fragment() {
    std::vector<Statement> Body;
    while (!at(Category::End))
      statement(Body);
    return Body;
  }

  void body(Function &Result) {
    while (Result.IsKernel && !Result.HasParameterList && (at(".param") || at(".reg")))
      for (Declaration &Declared : declarations(Linkage::Private))
        if (Declared.Where == Space::Parameter)
          Result.Parameters.push_back(std::move(Declared));
        else
          Result.Body.push_back({Declared.Line, std::move(Declared)});
    while (!at(Category::End))
      statement(Result.Body);
  }

private:
  std::string_view name() { return expect(Category::Name, "a name"); }

  void skipPast(std::string_view Text) {
    while (!at(Category::End) && !at(Text))
      take();
    expect(Text);
  }

  void skipLine(uint32_t Line) {
    while (!at(Category::End) && peek().Line == Line)
      take();
  }

  void topLevel() {
    uint32_t Line = peek().Line;
    if (accept(".target")) {
      target();
    } else if (accept(".address_size")) {
      if (count() != 64)
        throw Problem{Line, "only 64-bit addresses are supported", true};
    } else if (accept(".file")) {
      uint32_t Number = count();
      Whole.Files[Number] = unquote(expect(Category::String, "a file name"));
      while (accept(","))
        literal();
    } else if (accept(".section")) {
      while (!at(Category::End) && !at("{"))
        take();
      skipBraces();
    } else if (accept("@") || accept(".loc")) {
      skipLine(Line);
    } else if (accept(".pragma")) {
      skipPast(";");
    } else if (accept(".alias")) {
      std::string_view Alias = name();
      expect(",");
      Whole.Aliases.emplace_back(Alias, name());
      expect(";");
    } else if (Linkage Reach = linkage(); at(".entry") || at(".func")) {
      Whole.Functions.push_back(function(Reach));
    } else {
      std::ranges::move(declarations(Reach), std::back_inserter(Whole.Variables));
    }
  }

  void target() {
    do {
      std::string_view Word = name();
      Whole.IsDebug |= Word == "debug";
      if (Word.starts_with("sm_") || Word.starts_with("compute_"))
        Whole.Architecture = std::atoi(std::string(Word.substr(Word.find('_') + 1, 4)).c_str());
    } while (accept(","));
    for (auto [Architecture, Since] : FirstVersions)
      if (Whole.Architecture >= Architecture && Whole.Version < Since)
        fail("this version of PTX is too old for the target sm_" +
             std::to_string(Whole.Architecture));
  }

  Linkage linkage() {
    if (accept(".visible"))
      return Linkage::Visible;
    if (accept(".weak") || accept(".common"))
      return Linkage::Weak;
    return accept(".extern") ? Linkage::External : Linkage::Private;
  }

  /// Returns whether `.managed` is among them.
  bool attributes() {
    expect("(");
    bool IsManaged = false;
    for (unsigned Open = 1; Open && !at(Category::End); take()) {
      IsManaged |= at(".managed");
      Open += at("(") - at(")");
    }
    return IsManaged;
  }

  Function function(Linkage Reach) {
    Function Result;
    Result.Reach = Reach;
    Result.Line = peek().Line;
    Result.IsKernel = take().Text == ".entry";
    if (accept(".attribute"))
      attributes();
    Result.Results = parameters();
    Result.Name = name();
    Result.HasParameterList = at("(");
    Result.Parameters = parameters();
    while (at(Category::Dotted))
      tuning(Result);
    Result.IsDefined = at("{");
    if (Result.IsDefined)
      Result.Text = skipBraces();
    else
      expect(";");
    return Result;
  }

  void tuning(Function &Tuned) {
    std::string_view Directive = take().Text;
    if (Directive == ".pragma")
      return skipPast(";");
    std::array<uint32_t, 3> Shape{1, 1, 1};
    for (size_t I = 0; I < Shape.size() && (I ? accept(",") : at(Category::Number)); ++I)
      Shape[I] = count();
    if (Directive == ".reqntid")
      Tuned.BlockShape = Shape;
    if (Directive == ".maxntid" || Directive == ".reqntid")
      Tuned.MaxThreads = Shape[0] * Shape[1] * Shape[2];
    else if (Directive == ".reqnctapercluster")
      Tuned.ClusterShape = Shape;
    else if (Directive == ".maxclusterrank")
      Tuned.MaxClusterSize = Shape[0];
    else if (Directive == ".explicitcluster")
      Tuned.NeedsCluster = true;
    else if (Directive == ".blocksareclusters")
      Tuned.GridCountsClusters = true;
  }

  std::vector<Declaration> parameters() {
    std::vector<Declaration> List;
    if (!accept("(") || accept(")"))
      return List;
    do
      List.push_back(declarator(qualifiers(Linkage::Private)));
    while (accept(","));
    expect(")");
    return List;
  }

  /// All of a declaration that comes before the name.
  Declaration qualifiers(Linkage Reach) {
    Declaration Result;
    Result.Reach = Reach;
    Result.Line = peek().Line;
    std::optional<Space> Where =
        at(Category::Dotted) ? parseSpace(peek().Text.substr(1)) : std::nullopt;
    Result.IsOpaque = at(".tex");
    if (!Where && !Result.IsOpaque)
      failExpecting("a declaration");
    take();
    Result.Where = Where.value_or(Space::Global);
    bool HasType = false, OfPointee = false;
    while (at(Category::Dotted)) {
      std::string_view Word = take().Text.substr(1);
      if (std::optional<Type> Element = parseType(Word)) {
        Result.Element = *Element;
        HasType = Element->bits() >= 8 || (*Element == Pred && Result.Where == Space::Register);
      } else if (Word == "texref" || Word == "samplerref" || Word == "surfref") {
        Result.Element = U64;
        HasType = Result.IsOpaque = true;
      } else if (Word == "align") {
        uint32_t Alignment = count(MaxAlignment);
        if (!std::has_single_bit(Alignment))
          fail("an alignment must be a power of two");
        Result.Alignment = OfPointee ? Result.Alignment : Alignment;
      } else if (Word == "v2" || Word == "v4") {
        Result.VectorLength = Word[1] - '0';
      } else if (Word == "attribute") {
        Result.IsManaged |= attributes();
      } else if (!(OfPointee |= Word == "ptr")) {
        fail("a declaration cannot have " + quoted("." + std::string(Word)));
      }
    }
    if (!HasType)
      failExpecting("a type");
    Result.Size = Result.Element.bits() / 8 * Result.VectorLength;
    Result.Alignment = std::max<uint32_t>(Result.Alignment, Result.Size);
    return Result;
  }

  Declaration declarator(Declaration Result) {
    Result.Name = name();
    if (accept("<")) {
      Result.Range = count();
      expect(">");
      if (Result.Where != Space::Register)
        throw Problem{Result.Line, "only registers can be declared by the range", true};
    }
    std::vector<uint64_t> Extents;
    while (accept("[")) {
      Extents.push_back(at("]") ? 0 : count(MaxVariableSize));
      expect("]");
    }
    if (Result.VectorLength > 1)
      Extents.push_back(Result.VectorLength);

    // The bytes of the whole, then of an element at each level of braces.
    std::vector<uint64_t> Sizes{Result.Element.bits() / 8};
    for (auto Extent = Extents.rbegin(); Extent != Extents.rend(); ++Extent) {
      if (Sizes.size() > MaxNesting || (*Extent && Sizes.back() > MaxVariableSize / *Extent))
        fail(quoted(Result.Name) + " is too large");
      Sizes.push_back(Sizes.back() * *Extent);
    }
    std::ranges::reverse(Sizes);
    Result.Size = Sizes[0];
    if (!accept("="))
      return Result;
    if (Result.IsOpaque)
      skipPast("}");
    else if (Result.Where != Space::Global && Result.Where != Space::Constant)
      fail("only .global and .const variables can have an initializer");
    else
      Result.Size = std::max(Result.Size, initializer(Result, 0, Sizes));
    if (Result.Size > MaxInitializerSize)
      fail(quoted(Result.Name) + " is too large to have an initializer");
    return Result;
  }

  std::vector<Declaration> declarations(Linkage Reach) {
    Declaration Common = qualifiers(Reach);
    std::vector<Declaration> List;
    do
      List.push_back(declarator(Common));
    while (accept(","));
    expect(";");
    return List;
  }

  /// Returns the offset past what it has read.
  uint64_t initializer(Declaration &Variable, uint64_t Offset, std::span<const uint64_t> Sizes) {
    if (Sizes.size() == 1 || !accept("{"))
      return Offset + element(Variable, Offset);
    uint64_t End = Offset;
    if (!at("}"))
      do
        End = initializer(Variable, End, Sizes.subspan(1));
      while (accept(","));
    expect("}");
    if (Sizes[0] && End > Offset + Sizes[0])
      fail(quoted(Variable.Name) + " has too many initializers");
    return std::max(End, Offset + Sizes[0]);
  }

  /// `0xFF00(x)` is the second byte of x. Unaligned addresses are written so, a byte at a time.
  uint64_t element(Declaration &Variable, uint64_t Offset) {
    Lexer Ahead = *this;
    bool IsMasked = Ahead.take().Kind == Category::Number && Ahead.at("(");
    unsigned Shift = IsMasked ? std::countr_zero(count(UINT64_MAX)) % 64 : 0;
    if (IsMasked)
      expect("(");
    Operand Value = addressOrNumber();
    if (IsMasked)
      expect(")");

    uint64_t Size = Variable.Element.bits() / 8;
    if (Value.Kind != Operand::Form::Name) {
      store(Variable, Offset, Value.bitsAs(Variable.Element) >> Shift, Size);
    } else if (Shift == 0) {
      if ((!IsMasked && Size != sizeof(uint64_t)) || (Variable.Size && Offset + 8 > Variable.Size))
        fail("an address takes 64 bits");
      Variable.References.push_back({Offset, Value.Name});
      store(Variable, Offset, Value.Bits, sizeof(uint64_t));
    }
    return Size;
  }

  Operand addressOrNumber() {
    if (!accept("generic"))
      return simpleOperand();
    expect("(");
    Operand Address = simpleOperand();
    expect(")");
    if (at("+") || at("-"))
      Address.Bits += simpleOperand().Bits;
    return Address;
  }

  void store(Declaration &Variable, uint64_t Offset, uint64_t Bits, uint64_t Size) {
    if (Offset + Size > MaxInitializerSize)
      fail(quoted(Variable.Name) + " is too large to have an initializer");
    Variable.Initial.resize(std::max(Variable.Initial.size(), Offset + Size));
    std::copy_n(reinterpret_cast<const char *>(&Bits), std::min(Size, sizeof Bits),
                &Variable.Initial[Offset]);
  }

  void statement(std::vector<Statement> &Body) {
    uint32_t Line = peek().Line;
    if (accept("{")) {
      enter();
      Body.push_back({Line, Brace::Open});
    } else if (accept("}")) {
      if (Depth)
        leave();
      Body.push_back({Line, Brace::Close});
    } else if (accept(".loc")) {
      Body.push_back({Line, location()});
    } else if (accept(".pragma")) {
      skipPast(";");
    } else if (at(Category::Dotted)) {
      for (Declaration &Declared : declarations(linkage()))
        Body.push_back({Line, std::move(Declared)});
    } else if (!accept(";")) {
      labelOrInstruction(Body);
    }
  }

  Location::Triple triple() {
    Location::Triple Numbers{};
    for (uint32_t &Number : Numbers)
      Number = count();
    return Numbers;
  }

  Location location() {
    Location Result{triple(), {}};
    while (accept(","))
      if (name() == "inlined_at")
        Result.InlinedAt = triple();
      else
        simpleOperand();
    return Result;
  }

  Label label(std::string_view Name) {
    Label Result{Name, {}};
    if (accept(".callprototype") || accept(".calltargets")) {
      skipPast(";");
    } else if (accept(".branchtargets")) {
      do
        Result.Targets.push_back(name());
      while (accept(","));
      expect(";");
    }
    return Result;
  }

  void labelOrInstruction(std::vector<Statement> &Body) {
    Token First = peek();
    Instruction Result;
    if (accept("@")) {
      Result.Guard.emplace().IsNegated = accept("!");
      Result.Guard->Name = name();
    }
    Result.Opcode = expect(Category::Name, "an instruction");
    if (!Result.Guard && accept(":"))
      return Body.push_back({First.Line, label(Result.Opcode)});
    while (at(Category::Dotted))
      Result.Modifiers.push_back(take().Text.substr(1));
    if (!at(";"))
      do
        Result.Operands.push_back(operand());
      while (accept(","));
    Result.Text = {First.Text.data(), peek().Text.data()};
    expect(";");
    Body.push_back({First.Line, std::move(Result)});
  }

  Module Whole;
};

} // namespace

Module parseModule(std::string_view Text) { return Parser(Text).module(); }

void parseBody(Function &Skimmed) { Parser(Skimmed.Text.Text, Skimmed.Text.Line).body(Skimmed); }

std::vector<Statement> parseStatements(std::string_view Text) { return Parser(Text).fragment(); }

} // namespace waste::ptx
