#include "devrt/ptx/OperandParser.h"

#include "devrt/base/abi/KernelABI.h"
#include "devrt/ptx/Parser.h"

#include <bit>
#include <charconv>

namespace waste::ptx {
namespace {

using syntax::Operand;
using Form = Operand::Form;
using Category = Token::Category;

constexpr std::string_view WarpSizeName = "WARP_SZ";

Operand number(Form Kind, uint64_t Bits) {
  Operand Result;
  Result.Kind = Kind;
  Result.Bits = Bits;
  return Result;
}

template <class Number, class... Base>
std::optional<Number> readAll(std::string_view Text, Base... Radix) {
  Number Value{};
  auto [End, Error] = std::from_chars(Text.begin(), Text.end(), Value, Radix...);
  return Error == std::errc() && End == Text.end() ? std::optional(Value) : std::nullopt;
}

/// 0 if the token is not a binary operator.
unsigned strengthOf(std::string_view Operator) {
  constexpr std::pair<std::string_view, unsigned> Operators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {"<=", 7}, {">", 7},  {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  for (auto [Text, Strength] : Operators)
    if (Text == Operator)
      return Strength;
  return 0;
}

/// Nothing if the operator is not a comparison.
template <class Number> std::optional<bool> compare(std::string_view Operator, Number X, Number Y) {
  const std::pair<std::string_view, bool> Results[] = {
      {"==", X == Y}, {"!=", X != Y}, {"<", X < Y}, {"<=", X <= Y}, {">", X > Y}, {">=", X >= Y}};
  for (auto [Text, Holds] : Results)
    if (Text == Operator)
      return Holds;
  return std::nullopt;
}

uint64_t calculate(char Operator, uint64_t Left, uint64_t Right, bool IsUnsigned) {
  constexpr unsigned ShiftMask = 63;
  switch (Operator) {
  case '|':
    return Left | Right;
  case '^':
    return Left ^ Right;
  case '&':
    return Left & Right;
  case '<':
    return Left << (Right & ShiftMask);
  case '>':
    if (IsUnsigned)
      return Left >> (Right & ShiftMask);
    return static_cast<int64_t>(Left) >> (Right & ShiftMask);
  case '+':
    return Left + Right;
  case '-':
    return Left - Right;
  case '*':
    return Left * Right;
  case '/':
    if (IsUnsigned)
      return Left / Right;
    return Right == UINT64_MAX ? -Left : static_cast<int64_t>(Left) / static_cast<int64_t>(Right);
  default:
    return Left % Right;
  }
}

} // namespace

uint64_t Operand::bitsAs(Type Wanted) const {
  bool IsReal = Kind != Form::Integer || Wanted == F32 || Wanted == F64;
  if (!IsReal || Wanted.bits() < 32 || (Kind == Form::Single && Wanted.bits() == 32))
    return Bits;
  auto Real = std::bit_cast<double>(Bits);
  if (Kind == Form::Single)
    Real = std::bit_cast<float>(static_cast<uint32_t>(Bits));
  else if (Kind == Form::Integer)
    Real = IsUnsigned ? static_cast<double>(Bits) : static_cast<double>(static_cast<int64_t>(Bits));
  return Wanted.bits() == 32 ? std::bit_cast<uint32_t>(static_cast<float>(Real))
                             : std::bit_cast<uint64_t>(Real);
}

void OperandParser::enter() {
  if (++Depth > MaxNesting)
    fail("brackets are nested more than " + std::to_string(MaxNesting) + " deep");
}

Operand OperandParser::literal() {
  if (!at(Category::Number))
    failExpecting("a number");
  std::string_view Text = peek().Text;
  char Prefix = Text.size() > 2 && Text[0] == '0' ? Text[1] | ('a' - 'A') : 0;
  Form Kind = Prefix == 'f' ? Form::Single : Prefix == 'd' ? Form::Double : Form::Integer;
  bool HasSuffix = Text.ends_with('U');
  if (HasSuffix)
    Text.remove_suffix(1);

  std::optional<uint64_t> Bits;
  if (Kind != Form::Integer || Prefix == 'x' || Prefix == 'b') {
    Bits = readAll<uint64_t>(Text.substr(2), Prefix == 'b' ? 2 : 16);
  } else if (Text.find_first_of(".eE") == std::string_view::npos) {
    Bits = readAll<uint64_t>(Text, Text[0] == '0' ? 8 : 10);
  } else if (std::optional<double> Real = readAll<double>(Text)) {
    Kind = Form::Double;
    Bits = std::bit_cast<uint64_t>(*Real);
  }
  if (!Bits)
    fail("cannot read " + quoted(peek().Text) + " as a number of 64 bits");
  take();
  Operand Result = number(Kind, *Bits);
  Result.IsUnsigned = HasSuffix || *Bits > INT64_MAX;
  return Result;
}

uint64_t OperandParser::count(uint64_t Limit) {
  Operand Read = literal();
  if (Read.Kind != Form::Integer || Read.Bits > Limit)
    fail("expected a whole number of at most " + std::to_string(Limit));
  return Read.Bits;
}

Operand OperandParser::factor() {
  if (accept(WarpSizeName))
    return number(Form::Integer, abi::WarpSize);
  if (at(Category::Number))
    return literal();
  if (!at("(") && !at("-") && !at("+") && !at("~") && !at("!"))
    failExpecting("an operand");
  char Mark = take().Text[0];
  std::string_view Cast = Mark == '(' && (at(".s64") || at(".u64")) ? take().Text : "";
  if (!Cast.empty())
    expect(")");
  enter();
  Operand Result = Mark == '(' && Cast.empty() ? expression() : factor();
  leave();
  if (!Cast.empty() || Mark == '~' || Mark == '!') {
    Result = integer(std::move(Result));
    Result.IsUnsigned = Mark == '~' || Cast == ".u64";
  }
  if (Mark == '(' && Cast.empty())
    expect(")");
  else if (Mark == '-' && Result.Kind != Form::Integer)
    Result.Bits ^= uint64_t{1} << (Result.Kind == Form::Single ? 31 : 63);
  else if (Mark != '+' && Mark != '(')
    Result.Bits = Mark == '-' ? -Result.Bits : Mark == '~' ? ~Result.Bits : !Result.Bits;
  return Result;
}

Operand OperandParser::applyToReals(std::string_view Operator, double Left, double Right) const {
  if (std::optional<bool> Holds = compare(Operator, Left, Right))
    return number(Form::Integer, *Holds);
  if (Operator.find_first_of("+-*/") != 0)
    fail(quoted(Operator) + " takes only integers");
  if (Operator == "/" && Right == 0)
    fail("a constant is divided by zero");
  return number(Form::Double, std::bit_cast<uint64_t>(Operator == "+"   ? Left + Right
                                                      : Operator == "-" ? Left - Right
                                                      : Operator == "*" ? Left * Right
                                                                        : Left / Right));
}

Operand OperandParser::apply(std::string_view Operator, Operand Left, const Operand &Right) const {
  if (Left.Kind != Right.Kind || Left.Kind == Form::Single)
    fail(quoted(Operator) + " takes two integers or two doubles");
  if (Left.Kind == Form::Double)
    return applyToReals(Operator, std::bit_cast<double>(Left.Bits),
                        std::bit_cast<double>(Right.Bits));
  if (Operator == "&&" || Operator == "||")
    return number(Form::Integer,
                  Operator == "&&" ? Left.Bits && Right.Bits : Left.Bits || Right.Bits);
  // As in C, but that a remainder is always unsigned.
  bool IsShift = Operator == "<<" || Operator == ">>";
  Left.IsUnsigned |= Operator == "%" || (Right.IsUnsigned && !IsShift);
  if (std::optional<bool> Holds = Left.IsUnsigned
                                      ? compare(Operator, Left.Bits, Right.Bits)
                                      : compare<int64_t>(Operator, Left.Bits, Right.Bits))
    return number(Form::Integer, *Holds);
  if ((Operator == "/" || Operator == "%") && Right.Bits == 0)
    fail("a constant is divided by zero");
  Left.Bits = calculate(Operator[0], Left.Bits, Right.Bits, Left.IsUnsigned);
  return Left;
}

Operand OperandParser::operation(unsigned WeakestOperator) {
  Operand Left = factor();
  for (unsigned Strength = 0; (Strength = strengthOf(peek().Text)) >= WeakestOperator;) {
    std::string_view Operator = take().Text;
    Left = apply(Operator, std::move(Left), operation(Strength + 1));
  }
  return Left;
}

/// Unlike in C, the value that is chosen keeps its own signedness.
Operand OperandParser::expression() {
  Operand Condition = operation(1);
  if (!accept("?"))
    return Condition;
  enter();
  Operand IfTrue = expression();
  expect(":");
  Operand IfFalse = expression();
  leave();
  return integer(std::move(Condition)).Bits ? IfTrue : IfFalse;
}

Operand OperandParser::integer(Operand Given) const {
  if (Given.Kind != Form::Integer)
    fail("expected a whole number");
  return Given;
}

bool OperandParser::atName() const { return at(Category::Name) && !at(WarpSizeName); }

Operand OperandParser::simpleOperand() {
  Operand Result;
  if (at("!") || at("-")) {
    OperandParser Ahead = *this;
    Ahead.take();
    if ((Result.IsNegated = Ahead.atName()))
      take();
  }
  if (!atName())
    return expression();
  Result.Name = take().Text;
  if (at(Category::Dotted))
    Result.Selector = take().Text.substr(1);
  if (accept("+") || at("-"))
    Result.Bits = integer(expression()).Bits;
  return Result;
}

Operand OperandParser::list(Form Kind, std::string_view Closer) {
  Operand Result = number(Kind, 0);
  enter();
  if (!at(Closer))
    do
      Result.Parts.push_back(Kind == Form::Brackets && !at("{") ? simpleOperand() : operand());
    while (accept(","));
  leave();
  expect(Closer);
  return Result;
}

Operand OperandParser::operand() {
  if (accept("[")) {
    Operand Address = list(Form::Brackets, "]");
    accept(".unified"); // Every variable has one address here.
    return Address;
  }
  if (at("(")) {
    // A call's lists look like constant expressions until they name something or end.
    OperandParser Ahead = *this;
    Ahead.take();
    bool IsEmpty = Ahead.at(")");
    while (!Ahead.atName() && !Ahead.at(")") && !Ahead.at(",") && !Ahead.at(Category::End))
      Ahead.take();
    if ((IsEmpty || !Ahead.at(")")) && accept("("))
      return list(Form::List, ")");
  }
  Operand First = accept("{") ? list(Form::Braces, "}") : simpleOperand();
  if (First.Kind == Form::Name && accept("[")) {
    First.Selector = "[]";
    First.Parts.push_back(simpleOperand());
    expect("]");
  }
  if (!accept("|"))
    return First;
  Operand Both = number(Form::Pair, 0);
  Both.Parts = {std::move(First), simpleOperand()};
  return Both;
}

} // namespace waste::ptx
