#include "devrt/ptx/Operations.h"

#include "devrt/ptx/Meanings.h"

#include <algorithm>

namespace waste::ptx {
namespace {

template <class T> constexpr std::optional<Type> typeOf() {
  if constexpr (std::is_void_v<T>)
    return std::nullopt;
  else if constexpr (std::is_same_v<T, bool>)
    return Pred;
  else
    return (std::is_floating_point_v<T> ? F32
            : std::is_signed_v<T>       ? S32
                                        : U32)
        .resized(8 * sizeof(T));
}

template <class Result, class... Parameters>
Operation describe(Op Id, std::optional<Type> For, Result (*)(Parameters...)) {
  return {Id,
          For,
          *typeOf<Result>(),
          {*typeOf<Parameters>()...},
          (std::is_same_v<Parameters, meaning::Handle> || ...)};
}

} // namespace

const std::vector<Operation> &operations() {
  static const auto &Table = *new std::vector<Operation>{
#define INSTANCE(Id, T, Function) describe(Op::Id, typeOf<T>(), decltype (&Function)()),
#include "devrt/ptx/Operations.def"
  };
  return Table;
}

std::optional<uint32_t> findOperation(Op Id, Type For) {
  const std::vector<Operation> &Table = operations();
  auto Rows = std::ranges::equal_range(Table, Id, {}, &Operation::Id);
  auto Found = std::ranges::find(Rows, For, &Operation::For);
  if (Found == Rows.end() && !For.isFloat() && For.Count == 1)
    Found = std::ranges::find(Rows, U32.resized(For.bits()), &Operation::For);
  if (!Rows.front().For)
    Found = Rows.begin();
  return Found == Rows.end() ? std::nullopt : std::optional<uint32_t>(Found - Table.begin());
}

} // namespace waste::ptx
