#include "devrt/stream/Transfer.h"

#include "devrt/memory/Describe.h"
#include "devrt/memory/HostBuffers.h"
#include "devrt/memory/Memory.h"
#include "devrt/report/HostFinding.h"
#include "devrt/report/Wording.h"
#include "devrt/stream/Scheduler.h"

#include <optional>

namespace waste::stream {
namespace {

using memory::Box;
using memory::Extent;

/// An asynchronous copy from pageable memory has read its source when it returns. Up to this size
/// the data is set aside; beyond it the host waits for the stream.
constexpr size_t LargestStagedCopy = size_t{1} << 20;

enum class Residence : uint8_t { Pageable, PageLocked, Managed, Device };

struct Resolved {
  Box Real;
  Residence Home;

  bool isOnHost() const { return Home == Residence::Pageable || Home == Residence::PageLocked; }
};

class Copy final : public Operation {
public:
  Copy(Box To, Box From, Extent Size) : Operation(Nature::Finite), To(To), From(From), Size(Size) {}

  void stageSource() {
    Staged.resize(Size.bytes());
    const Box Packed{Staged.data(), {Size.Width, Size.Width * Size.Height}};
    memory::copy(Packed, From, Size);
    From = Packed;
  }

  Result run() override {
    memory::copy(To, From, Size);
    return {};
  }

private:
  Box To, From;
  Extent Size;
  std::vector<char> Staged;
};

class Fill final : public Operation {
public:
  Fill(Box To, uint8_t Value, Extent Size)
      : Operation(Nature::Finite), To(To), Value(Value), Size(Size) {}

  Result run() override {
    memory::fill(To, Value, Size);
    return {};
  }

private:
  Box To;
  uint8_t Value;
  Extent Size;
};

Residence residenceOf(const memory::Allocation &Known) {
  if (Known.isDeviceOnly())
    return Residence::Device;
  return Known.isManaged() ? Residence::Managed : Residence::PageLocked;
}

/// Empty if Side leaves its allocation, or is in none and cannot be pageable memory either. Like a
/// GPU, this takes any memory that the device can reach for host memory too.
std::optional<Resolved> resolve(Operand Side, Extent Size, bool MustBeOnDevice) {
  const uint64_t Span = memory::spanOf(Side.Pitch, Size);
  if (const std::optional<memory::Allocation> Known = memory::findAllocation(Side.Address)) {
    const memory::Region &Range = Known->Range;
    if (!memory::contains(Range, Side.Address, Span))
      return std::nullopt;
    return Resolved{{Range.Memory + (Side.Address - Range.Begin), Side.Pitch}, residenceOf(*Known)};
  }
  if (MustBeOnDevice || Side.Address == 0 || Span > PTRDIFF_MAX ||
      memory::isDeviceAddress(Side.Address))
    return std::nullopt;
  return Resolved{{static_cast<char *>(memory::pointerTo(Side.Address)), Side.Pitch},
                  Residence::Pageable};
}

/// Action is such as "a copy writes".
cudaError_t refuse(const std::string &Action, Operand Side, Extent Size,
                   std::vector<report::Note> Notes = {}) {
  const uint64_t Span = memory::spanOf(Side.Pitch, Size);
  memory::Stray Why = memory::explainStray(Side.Address, Span);
  if (Notes.empty())
    Notes = std::move(Why.Notes);
  const bool IsFreed = Why.Kind == report::Kind::UseAfterFree;
  report::submitFromHost(IsFreed ? Why.Kind : report::Kind::BadCopy,
                         Action + " " + report::counted(Span, "byte") + " " + Why.Where,
                         std::move(Notes));
  return cudaErrorInvalidValue;
}

std::vector<report::Note> adviseOnDirection(Operand To, Operand From, Extent Size) {
  const std::optional<Resolved> Target = resolve(To, Size, /*MustBeOnDevice=*/false);
  const std::optional<Resolved> Source = resolve(From, Size, /*MustBeOnDevice=*/false);
  if (!Target || !Source || Target->isOnHost() == Source->isOnHost())
    return {};
  const std::string Right =
      Source->isOnHost() ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost";
  return {{{}, "for these pointers the direction is " + Right + "; the destination comes first"}};
}

/// A GPU lets a copy overrun a host buffer, so what fits is copied. False if that is no plain run.
bool clipToHostBuffer(Operand Side, Extent &Size, const std::string &Verb) {
  const uint64_t Span = memory::spanOf(Side.Pitch, Size);
  const uint64_t Safe = memory::checkHostBuffer(Side.Address, Span, Verb);
  if (Safe == Span)
    return true;
  const bool IsOneRow = Span == Size.Width;
  Size.Width = Safe;
  return IsOneRow && Safe != 0;
}

cudaError_t submit(const StreamRef &Target, std::unique_ptr<Operation> Work, bool HostWaits) {
  if (HostWaits)
    return Scheduler::get().enqueueAndWait(Target, std::move(Work));
  Scheduler::get().enqueue(Target, std::move(Work));
  return cudaSuccess;
}

} // namespace

cudaError_t copy(const StreamRef &Target, Form Call, Operand To, Operand From, Extent Size,
                 cudaMemcpyKind Direction) {
  if (Size.isEmpty())
    return cudaSuccess;
  if (static_cast<unsigned>(Direction) > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  const bool WithinDevice = Direction == cudaMemcpyDeviceToDevice;
  const bool ToDevice = WithinDevice || Direction == cudaMemcpyHostToDevice;
  const bool FromDevice = WithinDevice || Direction == cudaMemcpyDeviceToHost;
  const std::optional<Resolved> Destination = resolve(To, Size, ToDevice);
  if (!Destination)
    return refuse(ToDevice ? "a copy to the device writes" : "a copy writes", To, Size,
                  adviseOnDirection(To, From, Size));
  const std::optional<Resolved> Source = resolve(From, Size, FromDevice);
  if (!Source)
    return refuse(FromDevice ? "a copy from the device reads" : "a copy reads", From, Size,
                  adviseOnDirection(To, From, Size));

  if (!memory::checkStandardPointer(To.Address) || !memory::checkStandardPointer(From.Address))
    return cudaErrorInvalidValue;
  if ((Destination->Home == Residence::Pageable && !clipToHostBuffer(To, Size, "writes")) ||
      (Source->Home == Residence::Pageable && !clipToHostBuffer(From, Size, "reads")))
    return cudaErrorInvalidValue;

  const bool StaysOnDevice =
      Source->Home == Residence::Device && Destination->Home == Residence::Device;
  const bool ReadsPageable = Source->Home == Residence::Pageable;
  const bool HostWaits = (Call == Form::Synchronous && !StaysOnDevice) ||
                         Destination->Home == Residence::Pageable ||
                         (Source->isOnHost() && Destination->isOnHost()) ||
                         (ReadsPageable && Size.bytes() > LargestStagedCopy);
  auto Work = std::make_unique<Copy>(Destination->Real, Source->Real, Size);
  if (ReadsPageable && !HostWaits)
    Work->stageSource();
  return submit(Target, std::move(Work), HostWaits);
}

cudaError_t fill(const StreamRef &Target, Form Call, Operand To, uint8_t Value, Extent Size) {
  if (Size.isEmpty())
    return cudaSuccess;
  const std::optional<Resolved> Destination = resolve(To, Size, /*MustBeOnDevice=*/true);
  if (!Destination)
    return refuse("a fill writes", To, Size);
  if (!memory::checkStandardPointer(To.Address))
    return cudaErrorInvalidValue;
  const bool HostWaits = Call == Form::Synchronous && Destination->Home != Residence::Device;
  return submit(Target, std::make_unique<Fill>(Destination->Real, Value, Size), HostWaits);
}

} // namespace waste::stream
