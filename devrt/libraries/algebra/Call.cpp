#include "devrt/libraries/algebra/Call.h"

#include <algorithm>
#include <omp.h>

namespace waste::algebra {

std::function<void()> onOurThreads(std::function<void()> Work) {
  return [Work = std::move(Work)] {
    const int Users = omp_get_max_threads();
    omp_set_num_threads(static_cast<int>(libraries::threadCount()));
    Work();
    omp_set_num_threads(Users);
  };
}

void Call::require(bool Holds, const char *Otherwise) {
  if (!Holds)
    refuse(Otherwise);
}

void Call::refuse(const std::string &Why) {
  if (State != Outcome::Done)
    return;
  State = Outcome::BadArgument;
  Base.reportBadArgument(Why);
}

Outcome Call::unsupported(const std::string &What, Outcome As) {
  if (State == Outcome::Done) {
    State = As;
    libraries::sayUnsupported(Name + (" with " + What));
  }
  return State;
}

Call &Call::ofOneType(Type Given, std::initializer_list<Type> Others) {
  if (isNative(Given) && std::ranges::count(Others, Given) == std::ssize(Others))
    Element = Given;
  else
    unsupported("narrow or mixed types");
  return *this;
}

char Call::pick(unsigned Value, std::string_view Letters, const char *Otherwise) {
  require(Value < Letters.size(), Otherwise);
  return Letters[Value < Letters.size() ? Value : 0];
}

char Call::letter(cublasOperation_t Operation) {
  return pick(Operation, isComplex(Element) ? "NTC" : "NTT", "an operation that is not N, T or C");
}

char Call::letter(cublasFillMode_t Triangle) {
  return pick(Triangle, "LU", "a fill mode that is not lower or upper");
}
char Call::letter(cublasSideMode_t Side) {
  return pick(Side, "LR", "a side that is not left or right");
}
char Call::letter(cublasDiagType_t Diagonal) {
  return pick(Diagonal, "NU", "a diagonal that is not unit or non-unit");
}

int Call::step(int Increment) {
  require(Increment != 0, "an increment of 0");
  return Increment;
}

void *Call::reach(const char *Operand, const void *Address, libraries::Rows Shape, Use How) {
  if (!isLive())
    return nullptr;
  return AcceptsHostMemory && libraries::isOnHost(Address)
             ? const_cast<void *>(Address)
             : Base.operandRows(Operand, Address, Shape, How);
}

void *Call::array(const char *Operand, const void *Address, int64_t Count, Use How,
                  std::optional<Type> Of) {
  require(Count >= 0, "a negative size");
  const size_t Size = sizeOf(Of.value_or(Element));
  return reach(Operand, Address, {Size, uint64_t(Count), Size}, How);
}

void *Call::vector(const char *Operand, const void *Address, int Count, int Increment, Use How) {
  require(Count >= 0, "a negative size");
  const size_t Size = sizeOf(Element);
  const libraries::Rows Elements{Size, uint64_t(Count), Size * std::abs(int64_t{Increment})};
  return reach(Operand, Address, Elements, How);
}

Matrix Call::matrix(const char *Operand, const void *Address, int Rows, int Columns, int Ld,
                    Use How, std::optional<Type> Of) {
  require(Rows >= 0 && Columns >= 0, "a negative size");
  if (Ld < std::max(Rows, 1))
    refuse("a leading dimension of " + std::to_string(Ld) + " for '" + Operand + "', which needs " +
           std::to_string(std::max(Rows, 1)) + " or more");
  const size_t Size = sizeOf(Of.value_or(Element));
  const libraries::Rows Lines{Size * Rows, uint64_t(Columns), Size * Ld};
  return {reach(Operand, Address, Lines, How), Of.value_or(Element), Rows, Columns, Ld};
}

void *Call::packed(const char *Operand, const void *Address, int Order, Use How) {
  require(Order >= 0, "a negative size");
  return array(Operand, Address, Order * (Order + int64_t{1}) / 2, How);
}

Batch Call::addresses(const char *Operand, const void *Array, int Count) {
  return {static_cast<void *const *>(array(Operand, Array, std::max(Count, 0), Read, CUDA_R_64F))};
}

Argument Call::scalar(const char *Operand, const void *Address, std::optional<Type> Of) {
  return ScalarsAreOnDevice ? array(Operand, Address, 1, Read, Of) : keep(Operand, Address, Of);
}

Argument Call::keep(const char *Operand, const void *Address, std::optional<Type> Of) {
  if (ScalarsAreOnDevice)
    return Address;
  if (isLive() && !libraries::isOnHost(Address))
    refuse(std::string("a pointer for '") + Operand +
           "' that the host cannot use, while the pointer mode is HOST");
  return isLive() ? Argument(Address, sizeOf(Of.value_or(Element)))
                  : Argument::number(0, CUDA_C_64F);
}

void *Call::result(const char *Operand, const void *Address, Type Of, int Count, Use How) {
  if (ScalarsAreOnDevice)
    return array(Operand, Address, Count, How, Of);
  keep(Operand, Address, Of);
  HostWaits = true;
  return const_cast<void *>(Address);
}

Outcome Call::run(std::function<void()> Work) {
  if (!isLive())
    return State;
  Work = onOurThreads(std::move(Work));
  const bool IsQueued =
      HostWaits ? Base.submitAndWait(std::move(Work)) : Base.submit(std::move(Work));
  return IsQueued ? Outcome::Done : Outcome::Failed;
}

Outcome Call::run(const Routine &Which, Arguments Given) {
  return run([Which, Of = Element, Given = std::move(Given)] { Which(Of, Given); });
}

Outcome Call::runChecked(std::function<void(Call &)> Work) {
  Call Pattern = *this;
  Pattern.Base = Base.forItsWork();
  return run([Pattern, Work = std::move(Work)] {
    Call Running = Pattern;
    Work(Running);
  });
}

Outcome Call::runBatch(int Count, std::function<Outcome(Call &, int)> Item) {
  Call Trial = *this;
  Trial.skipIf(true);
  State = Item(Trial, -1);
  require(Count >= 0, "a negative batch size");
  return runChecked([Count, Item = std::move(Item)](const Call &Pattern) {
  // A few items are better off sharing the threads one after another.
#pragma omp parallel for schedule(guided) if (Count >= 4 * omp_get_max_threads())
    for (int Index = 0; Index < Count; ++Index) {
      Call Own = Pattern;
      Item(Own, Index);
    }
  });
}

} // namespace waste::algebra
