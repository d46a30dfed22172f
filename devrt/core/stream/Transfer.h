// Copies and fills as steps of a stream: their checks, and when the host waits for them.
#pragma once

#include "devrt/core/stream/Stream.h"
#include "devrt/memory/Copy.h"
#include "devrt/memory/HostBuffers.h"

namespace waste::stream {

/// One side of a transfer, as the program gave it.
struct Operand {
  uint64_t Address;
  memory::Pitches Pitch{};
};

/// Which form of the call the program made. Each has cases that behave like the other, as on a GPU.
enum class Form : uint8_t { Synchronous, Asynchronous };

/// What a fill repeats: the low Size bytes of Value.
struct Pattern {
  uint32_t Value;
  unsigned Size = 1;
};

cudaError_t copy(const StreamRef &Target, Form Call, Operand To, Operand From, memory::Extent Size,
                 cudaMemcpyKind Direction);
/// The width of Size is in bytes.
cudaError_t fill(const StreamRef &Target, Form Call, Operand To, Pattern Element,
                 memory::Extent Size);

enum class Residence : uint8_t { Pageable, PageLocked, Managed, Device };

/// An operand, and the memory that was behind it when the program gave it.
struct Resolved {
  Operand Given;
  memory::Box Real;
  Residence Home;
  int Device = 0;

  bool isOnHost() const { return Home == Residence::Pageable || Home == Residence::PageLocked; }
};

class Copy final : public Operation {
public:
  Copy(Resolved To, Resolved From, memory::Extent Size, cudaMemcpyKind Direction)
      : Operation(Nature::Finite), To(To), From(From), Size(Size), Direction(Direction) {}

  /// Reads the source now.
  void stageSource();
  /// For a graph, which may outlive the pageable memory.
  void borrowHostMemory();

  Result run() override;
  std::string name() const override { return "a copy"; }
  void describeAccesses(Footprint &Into) const override;
  cudaMemcpy3DParms describe() const;

private:
  Resolved To, From;
  memory::Extent Size;
  cudaMemcpyKind Direction;
  std::vector<char> Staged;
  std::unique_ptr<std::pair<memory::BorrowedBuffer, memory::BorrowedBuffer>> Borrowed;
};

class Fill final : public Operation {
public:
  Fill(Resolved To, Pattern Element, memory::Extent Size)
      : Operation(Nature::Finite), To(To), Element(Element), Size(Size) {}

  Result run() override;
  std::string name() const override { return "a fill"; }
  void describeAccesses(Footprint &Into) const override;
  cudaMemsetParamsV2 describe() const;

private:
  Resolved To;
  Pattern Element;
  memory::Extent Size;
};

} // namespace waste::stream
