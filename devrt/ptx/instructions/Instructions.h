// The meanings of instructions, and what those in different files share.
#pragma once

#include "devrt/base/abi/AsyncABI.h"
#include "devrt/ptx/Expansion.h"

namespace waste::ptx {

using Meaning = void (*)(Expansion &);

/// Null if PTX has no such instruction.
Meaning findMeaning(std::string_view Opcode);

#define INSTRUCTION(Opcode, Function) void Function(Expansion &E);
#include "devrt/ptx/instructions/Instructions.def"

// Integers.cpp
/// Limits X, a number of type From, to the range of To. The width stays that of X.
Value clampToRange(Value X, Type From, Type To);

// Floats.cpp
void expandFloatArithmetic(Expansion &E, Type Of);
/// Exactly, as a single unless it is a double.
Value widenFloat(Value X, Type From);
/// From a single or a double.
Value narrowFloat(Value X, Type To, unsigned Rounding = 0);
/// What applies Id to two values. For floats that is a minimum or a maximum, with `.abs` and
/// `.NaN`.
std::function<Value(Value, Value)> takeReduction(Expansion &E, Op Id, Type Of);
/// Makes a denormal zero.
Value flushFloat(Value X, Type Of);
inline Type wideTypeOf(Type Float) { return Float == F64 ? F64 : F32; }

// Comparisons.cpp
/// Takes a modifier such as `.lt`, and returns what makes that comparison.
std::function<Value(Value, Value)> takeComparison(Expansion &E, Type Of);

// Memory.cpp
/// Takes the memory order and the scope.
void takeOrder(Expansion &E, AccessMode &Mode, Order Otherwise);
/// Takes the operation of `atom` or `red`, and returns what does it and gives the old value.
std::function<Value(const Address &, Value)> takeAtomicUpdate(Expansion &E, Type Of);
/// Gives a function the memory that `alloca` takes from, if Body has need of it.
void reserveStack(Expansion &E, const std::vector<syntax::Statement> &Body);

// Asynchronous.cpp
/// Each is an abi::AsyncOperand with its value.
using AsyncArguments = std::vector<std::pair<unsigned, Value>>;
Value callAsync(Builder &B, abi::AsyncForm Wanted, const AsyncArguments &Given = {});
inline uint8_t flagIf(bool IsSet, abi::AsyncFlags Flag) { return IsSet ? Flag : 0; }
/// As a generic one.
Value readAddress(Expansion &E, size_t Position, Space Where);
/// Waits for all but as many of the thread's groups as the first operand says.
void waitForGroups(Expansion &E, abi::Groups Kind);
/// Tells an mbarrier that Bytes of a transfer have arrived.
void completeTransfer(Expansion &E, const Address &Barrier, Value Bytes);

// Fragments.cpp
/// A fragment of `wmma` may have room for more registers than it holds. They repeat the first ones.
Values readFragment(Expansion &E, size_t Position, unsigned Bits, unsigned Count);
void writeFragment(Expansion &E, Values Registers);
/// Takes `.b8x16` and its source, and returns the bits of an element there, or else 0.
unsigned takePackedBits(Expansion &E);

// Products.cpp
void expandFragmentProduct(Expansion &E);
/// For mxf8f6f4, mxf4 or mxf4nvf4 as 0 to 2: the logarithm of the number of a line's scales.
unsigned takeScaleCount(Expansion &E, size_t Kind);

// Control.cpp
/// The widths of the registers in which a parameter or a result travels.
std::vector<uint8_t> piecesOf(const syntax::Declaration &Declared);
Values loadPieces(Expansion &E, const Symbol &From);
void storePieces(Expansion &E, const Symbol &To, const Values &Pieces);

// SpecialRegisters.cpp
/// Whether Name is a special register such as `%tid`.
bool hasComponents(std::string_view Name);
std::optional<Value> readSpecialRegister(Expansion &E, std::string_view Name,
                                         std::string_view Selector);

} // namespace waste::ptx
