#include "devrt/core/stream/Transfer.h"

#include "devrt/base/options/Devices.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/stream/Capture.h"
#include "devrt/core/stream/Footprint.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Contents.h"

#include <cstring>
#include <optional>

namespace waste::stream {
namespace {

using memory::Box;
using memory::Extent;

/// An asynchronous copy from pageable memory has read its source when it returns. Up to this size
/// the data is set aside; beyond it the host waits for the stream.
constexpr size_t LargestStagedCopy = size_t{1} << 20;

/// Queueing a copy of up to this size costs about as much as making it.
constexpr size_t LargestDirectCopy = size_t{16} << 10;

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
    return Resolved{Side,
                    {Range.Memory + (Side.Address - Range.Begin), Side.Pitch},
                    residenceOf(*Known),
                    Known->Device};
  }
  if (MustBeOnDevice || Side.Address == 0 || Span > PTRDIFF_MAX ||
      memory::isDeviceAddress(Side.Address))
    return std::nullopt;
  return Resolved{Side,
                  {static_cast<char *>(memory::pointerTo(Side.Address)), Side.Pitch},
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

cudaError_t start(const StreamRef &Target, OperationRef Work, bool HostWaits) {
  return HostWaits ? submitAndWait(Target, std::move(Work)) : submit(Target, std::move(Work));
}

/// As on a GPU, a copy between devices in the synchronous form is ordered with the work of both.
cudaError_t copyAcrossDevices(const StreamRef &Target, OperationRef Work,
                              std::initializer_list<int> Devices) {
  for (const int Device : Devices)
    if (Device != Target->Device)
      if (const cudaError_t Error =
              Scheduler::get().wait(legacyStream(device::Device::at(Device).Primary)))
        return Error;
  return submitAndWait(Target, std::move(Work));
}

/// Memory can be freed after a transfer is queued, or between the launches of a graph.
bool isStillThere(const Resolved &Side, const Operation &Work) {
  if (Side.Home == Residence::Pageable || memory::findRegion(Side.Given.Address))
    return true;
  report::submit({report::Kind::UseAfterFree, Work.Caller.locate(),
                  Work.name() + " uses memory " + memory::describePlace(Side.Given.Address), "",
                  memory::noteOrigin(Side.Given.Address), /*GpuReports=*/false});
  return false;
}

/// Calls Action(Offset, OthersOffset) for each row, of two boxes with these pitches.
template <class Function>
void forEachRow(Extent Size, memory::Pitches Pitch, memory::Pitches Other, Function Action) {
  for (size_t Slice = 0; Slice < Size.Depth; ++Slice)
    for (size_t Row = 0; Row < Size.Height; ++Row)
      Action(Slice * Pitch.Slice + Row * Pitch.Row, Slice * Other.Slice + Row * Other.Row);
}

cudaPitchedPtr toApi(Operand Side) {
  const size_t Row = Side.Pitch.Row;
  return {memory::pointerTo(Side.Address), Row, Row, Row == 0 ? 0 : Side.Pitch.Slice / Row};
}

} // namespace

void Copy::stageSource() {
  Staged.resize(Size.bytes());
  const Box Packed{Staged.data(), {Size.Width, Size.Width * Size.Height}};
  memory::copy(Packed, From.Real, Size);
  From.Real = Packed;
}

void Copy::borrowHostMemory() {
  const auto Borrow = [](const Resolved &Side) {
    return Side.Home == Residence::Pageable ? memory::BorrowedBuffer(Side.Given.Address)
                                            : memory::BorrowedBuffer();
  };
  Borrowed = std::make_unique<decltype(Borrowed)::element_type>(Borrow(To), Borrow(From));
}

Operation::Result Copy::run() {
  if (Borrowed && !(Borrowed->first.checkLive("writes") && Borrowed->second.checkLive("reads")))
    return {};
  if (!isStillThere(To, *this) || !isStillThere(From, *this))
    return {};
  if (isOrderChecked())
    forEachRow(Size, To.Given.Pitch, From.Given.Pitch, [&](size_t InTarget, size_t InSource) {
      check::noteCopy(To.Given.Address + InTarget, From.Given.Address + InSource, Size.Width);
    });
  memory::copy(To.Real, From.Real, Size);
  return {};
}

void Copy::describeAccesses(Footprint &Into) const {
  Into.add({To.Given.Address, To.Given.Pitch, Size, /*IsWrite=*/true});
  Into.add({From.Given.Address, From.Given.Pitch, Size, /*IsWrite=*/false});
}

cudaMemcpy3DParms Copy::describe() const {
  return {nullptr,
          {},
          toApi(From.Given),
          nullptr,
          {},
          toApi(To.Given),
          {Size.Width, Size.Height, Size.Depth},
          Direction};
}

Operation::Result Fill::run() {
  if (!isStillThere(To, *this))
    return {};
  if (isOrderChecked())
    forEachRow(Size, To.Given.Pitch, {}, [&](size_t Offset, size_t) {
      check::noteWrite(To.Given.Address + Offset, Size.Width);
    });
  if (Element.Size == 1 || Element.Value == 0) {
    memory::fill(To.Real, static_cast<uint8_t>(Element.Value), Size);
    return {};
  }
  forEachRow(Size, To.Real.Pitch, {}, [&](size_t Offset, size_t) {
    char *Row = To.Real.Memory + Offset;
    std::memcpy(Row, &Element.Value, Element.Size);
    for (size_t Done = Element.Size; Done < Size.Width; Done *= 2)
      std::memcpy(Row + Done, Row, std::min(Done, Size.Width - Done));
  });
  return {};
}

void Fill::describeAccesses(Footprint &Into) const {
  Into.add({To.Given.Address, To.Given.Pitch, Size, /*IsWrite=*/true});
}

cudaMemsetParamsV2 Fill::describe() const {
  const size_t Rows = Size.Height * Size.Depth;
  return {memory::pointerTo(To.Given.Address),
          Rows == 1 ? 0 : To.Given.Pitch.Row,
          Element.Value,
          Element.Size,
          Size.Width / Element.Size,
          Rows};
}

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

  const auto MakeWork = [&] {
    return std::make_shared<Copy>(*Destination, *Source, Size, Direction);
  };
  // A graph reads its source at each launch.
  if (Call == Form::Asynchronous && isRecording(*Target)) {
    auto Work = MakeWork();
    Work->borrowHostMemory();
    return submit(Target, std::move(Work));
  }

  const bool StaysOnDevice =
      Source->Home == Residence::Device && Destination->Home == Residence::Device;
  if (Call == Form::Synchronous && StaysOnDevice && Source->Device != Destination->Device)
    return copyAcrossDevices(Target, MakeWork(), {Source->Device, Destination->Device});
  const bool ReadsPageable = Source->Home == Residence::Pageable;
  const bool HostWaits = (Call == Form::Synchronous && !StaysOnDevice) ||
                         Destination->Home == Residence::Pageable ||
                         (Source->isOnHost() && Destination->isOnHost()) ||
                         (ReadsPageable && Size.bytes() > LargestStagedCopy);
  if ((HostWaits || Call == Form::Synchronous) && Size.bytes() <= LargestDirectCopy &&
      !isOrderChecked() && !isRecording(*Target)) {
    if (const cudaError_t Error = refuseIfCaptured(*Target))
      return Error;
    Copy Direct(*Destination, *Source, Size, Direction);
    if (const auto Error = Scheduler::get().runIfIdle(*Target, Direct, HostWaits))
      return *Error;
  }
  auto Work = MakeWork();
  if (ReadsPageable && !HostWaits)
    Work->stageSource();
  return start(Target, std::move(Work), HostWaits);
}

cudaError_t fill(const StreamRef &Target, Form Call, Operand To, Pattern Element, Extent Size) {
  if (Size.isEmpty())
    return cudaSuccess;
  const std::optional<Resolved> Destination = resolve(To, Size, /*MustBeOnDevice=*/true);
  if (!Destination)
    return refuse("a fill writes", To, Size);
  if (!memory::checkStandardPointer(To.Address))
    return cudaErrorInvalidValue;
  const bool HostWaits = Call == Form::Synchronous && Destination->Home != Residence::Device;
  return start(Target, std::make_shared<Fill>(*Destination, Element, Size), HostWaits);
}

} // namespace waste::stream
