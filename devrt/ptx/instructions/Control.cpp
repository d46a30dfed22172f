// Branches, calls and the ends of functions.
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>
#include <utility>

namespace waste::ptx {
namespace {

using syntax::Operand;
using Category = Symbol::Category;

/// The functions that a GPU's driver supplies.
struct SystemCall {
  std::string_view Name;
  Signature Shape;
  Values (*Expand)(Builder &, const Values &Arguments);
};

template <Service Id, size_t ArgumentsUsed> Values serve(Builder &B, const Values &Arguments) {
  return {B.service(Id, {Arguments.begin(), Arguments.begin() + ArgumentsUsed})};
}

/// A handle is the device address of the condition's value.
Values setCondition(Builder &B, const Values &Arguments) {
  B.store({Arguments[0], {.Ordering = Order::Relaxed}}, {Arguments[1]});
  return {};
}

/// The grid is the only group that has a handle here.
Values getGroup(Builder &B, const Values &Arguments) {
  constexpr uint64_t GridScope = 1;
  return {B.select(equals(Arguments[0], GridScope), B.constant(64, GridScope), 0)};
}

Values synchronizeGroup(Builder &B, const Values &) { return {B.service(Service::GridBarrier)}; }

const SystemCall *findSystemCall(std::string_view Name) {
  static const auto &Calls = *new std::vector<SystemCall>{
      {"vprintf", {{64, 64}, {32}}, serve<Service::Printf, 2>},
      {"malloc", {{64}, {64}}, serve<Service::Malloc, 1>},
      {"free", {{64}, {}}, serve<Service::Free, 1>},
      {"__assertfail", {{64, 64, 32, 64, 64}, {}}, serve<Service::AssertFail, 4>},
      {"cudaGraphSetConditional", {{64, 32}, {}}, setCondition},
      // The device runtime's functions, and what they call in turn if it is linked in.
      {"cudaCGGetIntrinsicHandle", {{32}, {64}}, getGroup},
      {"cudaCGSynchronize", {{64, 32}, {32}}, synchronizeGroup},
      {"__cuda_syscall_CGS_get_intrinsic_handle", {{32}, {64}}, getGroup},
      {"__cuda_syscall_CGS_sync", {{64, 32}, {32}}, synchronizeGroup}};
  auto Found = std::ranges::find(Calls, Name, &SystemCall::Name);
  return Found == Calls.end() ? nullptr : &*Found;
}

std::vector<uint8_t> piecesOfSize(uint64_t Size) {
  uint64_t Piece = std::min<uint64_t>(8, Size & -Size);
  return Size ? std::vector<uint8_t>(Size / Piece, 8 * Piece) : std::vector<uint8_t>();
}

std::vector<uint8_t> piecesOf(Expansion &E, const Symbol &Named) {
  if (Named.Kind == Category::Local)
    return piecesOfSize(E.function().Locals[Named.Index].Size);
  if (Named.Kind != Category::Register)
    E.fail("a call passes registers, numbers and .param variables");
  return std::vector<uint8_t>(Named.VectorLength, Named.Element.bits());
}

std::vector<Operand> itemsOf(const Operand &List) {
  return List.Kind == Operand::Form::List ? List.Parts : std::vector{List};
}

class Call {
public:
  explicit Call(Expansion &E) : E(E) {
    size_t Position = E.operand(0).Kind == Operand::Form::List;
    if (Position)
      for (const Operand &Result : E.operand(0).Parts) {
        Results.push_back(E.Known.get(Result.Name));
        std::ranges::copy(piecesOf(E, Results.back()), std::back_inserter(Shape.Results));
      }
    const Operand &Target = E.operand(Position);
    Symbol Named = E.Known.get(Target.Name);
    bool IsDirect = Named.Kind == Category::Function;
    if (E.operandCount() > Position + 1 + !IsDirect)
      readArguments(E.operand(Position + 1), IsDirect ? &callee(Named.Index).Shape : nullptr);
    if (IsDirect) {
      callDirectly(callee(Named.Index));
    } else {
      E.operand(E.operandCount() - 1);
      callThrough(E.read(Target, U64));
    }
  }

private:
  const Surroundings::Callee &callee(uint32_t Index) { return E.Known.Outside.callees()[Index]; }

  void readArguments(const Operand &List, const Signature *Known) {
    for (const Operand &Item : itemsOf(List)) {
      if (Item.Kind == Operand::Form::Name)
        std::ranges::copy(loadPieces(E, E.Known.get(Item.Name)), std::back_inserter(Arguments));
      else if (Known && Arguments.size() < Known->Parameters.size())
        Arguments.push_back(E.read(Item, U32.resized(Known->Parameters[Arguments.size()])));
      else
        E.fail("the size of this argument is not known");
    }
    for (Value Argument : Arguments)
      Shape.Parameters.push_back(Argument.bits());
  }

  void deliver(const Values &Pieces) {
    auto Next = Pieces.begin();
    for (const Symbol &Result : Results) {
      auto First = std::exchange(Next, Next + piecesOf(E, Result).size());
      storePieces(E, Result, {First, Next});
    }
  }

  void callDirectly(const Surroundings::Callee &Target) {
    const std::string_view Name = Target.Name;
    const SystemCall *System = Target.IsDefined ? nullptr : findSystemCall(Name);
    // NVIDIA's device runtime is linked in, and passes its work to these.
    if (!Target.IsDefined && Name.starts_with("__cuda_syscall_cnp"))
      E.refuse("launches and other runtime calls from kernels in PTX; build it with wastecc");
    if (!Target.IsDefined && !System)
      throw Problem{E.Line, "it calls " + quoted(Name) + ", which has no PTX", true};
    if (Shape != (System ? System->Shape : Target.Shape))
      E.fail("the call does not match the parameters of " + quoted(Name));
    if (System)
      deliver(System->Expand(E, Arguments));
    else
      deliver(E.emit(Action::Call, Target.Index, Arguments, Shape.Results));
  }

  /// Tries each function that could be meant, which keeps the call graph complete.
  void callThrough(Value Pointer) {
    uint32_t After = E.newLabel();
    for (uint32_t Index : E.Known.Outside.takenAddresses())
      if (const Surroundings::Callee &Candidate = callee(Index);
          Candidate.IsDefined && Candidate.Shape == Shape)
        E.when(equals(Pointer, E.genericAddress({Symbol::Category::Function, Candidate.Index})),
               [&] {
                 callDirectly(Candidate);
                 E.jump(After);
               });
    E.service(Service::BadCall);
    E.place(After);
  }

  Expansion &E;
  Signature Shape;
  Values Arguments;
  std::vector<Symbol> Results;
};

} // namespace

std::vector<uint8_t> piecesOf(const syntax::Declaration &Declared) {
  if (Declared.Where == Space::Register)
    return std::vector<uint8_t>(Declared.VectorLength, Declared.Element.bits());
  return piecesOfSize(Declared.Size);
}

Values loadPieces(Expansion &E, const Symbol &From) {
  Values Pieces;
  for (unsigned Bits : piecesOf(E, From))
    Pieces.push_back(
        From.Kind == Category::Register
            ? Value(E, From.Index + Pieces.size())
            : E.load(Address{E.genericAddress(From)} + Pieces.size() * Bits / 8, Bits));
  return Pieces;
}

void storePieces(Expansion &E, const Symbol &To, const Values &Pieces) {
  for (size_t I = 0; I < Pieces.size(); ++I)
    if (To.Kind == Category::Register)
      E.assign(Value(E, To.Index + I), Pieces[I]);
    else
      E.store(Address{E.genericAddress(To)} + I * Pieces[I].bits() / 8, {Pieces[I]});
}

void expandBranch(Expansion &E) {
  E.ignore({"uni"});
  E.jump(E.label(E.operand(0).Name));
}

void expandIndexedBranch(Expansion &E) {
  E.ignore({"idx", "uni"});
  Value Index = E.read(0, U32);
  const syntax::Label *List = E.Known.get(E.operand(1).Name).Written;
  if (!List)
    E.fail("expected the label of a .branchtargets directive");
  for (size_t I = 0; I < List->Targets.size(); ++I)
    E.jump(E.label(List->Targets[I]), {equals(Index, I)});
  E.service(Service::Trap);
}

void expandCall(Expansion &E) {
  E.ignore({"uni"});
  Call{E};
}

void expandReturn(Expansion &E) {
  E.ignore({"uni"});
  Values Pieces;
  for (const Symbol &Result : E.Results)
    std::ranges::copy(loadPieces(E, Result), std::back_inserter(Pieces));
  E.emit(Action::Return, 0, Pieces);
}

void expandExit(Expansion &E) {
  if (E.function().IsKernel)
    expandReturn(E);
  else
    E.service(Service::Exit);
}

/// With no debugger attached, a breakpoint ends the kernel too.
void expandTrap(Expansion &E) { E.service(Service::Trap); }

void expandGridDependency(Expansion &E) {
  E.service(E.needOneOf({"launch_dependents", "wait"}) ? Service::AwaitDependency
                                                       : Service::LaunchDependents);
}

/// Any sleep from none to twice what was asked for is allowed.
void expandSleep(Expansion &E) {
  E.read(0, E.type());
  E.service(Service::Yield);
}

} // namespace waste::ptx
