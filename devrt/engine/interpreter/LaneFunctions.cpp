#include "devrt/engine/interpreter/LaneFunctions.h"

#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/PlugIn.h"
#include "devrt/ptx/Meanings.h"

#include <cstring>
#include <utility>

namespace waste::interpreter {
namespace {

using abi::WarpSize;
namespace meaning = ptx::meaning;

/// An inactive lane may hold any bits.
template <class T> T element(const char *Register, unsigned Lane) {
  if constexpr (std::is_same_v<T, bool>)
    return Register[Lane] & 1;
  else
    return reinterpret_cast<const T *>(Register)[Lane];
}

template <auto Function, class Result, class... Parameters, size_t... Index>
[[gnu::always_inline]] inline void mapLanes(char *Out, const char *const *Arguments,
                                            Result (*)(Parameters...),
                                            std::index_sequence<Index...>) {
  constexpr unsigned Count = (std::is_same_v<Parameters, meaning::Handle> || ...) ? 1 : WarpSize;
  Result Results[Count];
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    Results[Lane] = Function(element<Parameters>(Arguments[Index], Lane)...);
  std::memcpy(Out, Results, sizeof Results);
}

template <class Result, class... Parameters> auto indicesOf(Result (*)(Parameters...)) {
  return std::index_sequence_for<Parameters...>();
}

template <auto Function> void onAnyCpu(char *Out, const char *const *Arguments) {
  mapLanes<Function>(Out, Arguments, Function, indicesOf(Function));
}

template <auto Function>
WASTE_FOR_LANE_LEVEL [[gnu::flatten]] void withVectors(char *Out, const char *const *Arguments) {
  mapLanes<Function>(Out, Arguments, Function, indicesOf(Function));
}

template <auto Function> LaneFunction forThisCpu() {
  return exec::usableCpuLevel() >= cpu::LaneLevel ? withVectors<Function> : onAnyCpu<Function>;
}

template <class From, class To> To convert(From X) { return static_cast<To>(X); }
template <class From, class To> To extendSign(From X) {
  return static_cast<To>(static_cast<std::make_signed_t<From>>(X));
}

template <class T>
[[gnu::always_inline]] inline void blendAs(T *__restrict To, const T *__restrict From,
                                           uint32_t Lanes) {
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane) {
    auto Chosen = static_cast<T>(-static_cast<T>(Lanes >> Lane & 1));
    To[Lane] = (From[Lane] & Chosen) | (To[Lane] & ~Chosen);
  }
}

WASTE_VECTORIZED void blendVectorized(char *To, const char *From, unsigned Bytes, uint32_t Lanes) {
  withTypeOfSize(Bytes, [=]<class T>(T) __attribute__((always_inline)) {
    blendAs(reinterpret_cast<T *>(To), reinterpret_cast<const T *>(From), Lanes);
  });
}

} // namespace

LaneFunction laneFunctionOf(uint32_t Operation) {
  constexpr LaneFunction (*Choosers[])() = {
#define INSTANCE(Id, Type, Function) forThisCpu<&Function>,
#include "devrt/ptx/Operations.def"
  };
  return Choosers[Operation]();
}

LaneFunction resizer(unsigned FromBytes, unsigned ToBytes, bool KeepsSign) {
  return withTypeOfSize(FromBytes, [=]<class From>(From) {
    return withTypeOfSize(ToBytes, [=]<class To>(To) {
      if constexpr (sizeof(From) < sizeof(To))
        if (KeepsSign)
          return forThisCpu<extendSign<From, To>>();
      return forThisCpu<convert<From, To>>();
    });
  });
}

void blend(char *To, const char *From, unsigned Bytes, uint32_t Lanes) {
  blendVectorized(To, From, Bytes, Lanes);
}

uint32_t lanesWhere(const char *Predicate) {
  // The product has the lowest bit of each of eight bytes in its top byte.
  constexpr uint64_t LowestBits = 0x0101010101010101, Gather = 0x0102040810204080;
  uint32_t Lanes = 0;
  for (unsigned First = 0; First < WarpSize; First += sizeof(uint64_t)) {
    uint64_t Bytes = 0;
    std::memcpy(&Bytes, Predicate + First, sizeof Bytes);
    Lanes |= ((Bytes & LowestBits) * Gather >> 56) << First;
  }
  return Lanes;
}

} // namespace waste::interpreter
