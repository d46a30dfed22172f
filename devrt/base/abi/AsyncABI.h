// The part of the contract with compiled kernels that is about asynchronous operations and
// mbarriers. Every such instruction is one call of the runtime, with a form and eight operands.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <array>

namespace waste::abi {

/// Addresses are generic, and an operand that an operation does not name is 0.
enum AsyncOperand : uint8_t {
  To,
  From,
  Mbarrier,
  Amount,
  Ranks,       ///< Of a multicast: a bit for each block of the cluster.
  Coordinates, ///< Three words, with two in each.
  AsyncOperandCount = Coordinates + 3
};

enum class AsyncOp : uint8_t {
  SmallCopy,  ///< Of Detail bytes, of which Amount are read and the rest are zeros.
  BulkCopy,   ///< Of Amount bytes. Detail is the DataType of a reduction.
  TensorCopy, ///< Of Detail dimensions. One side is a map. Amount has im2col's 16-bit offsets.
  /// Of Detail bands, Amount tiles deep, by the descriptor in From. Returns the product's ticket.
  MatrixRead,
  Commit,        ///< Closes one of the thread's Groups, which Detail names.
  WaitForGroups, ///< All but the last Amount.
  ProxyFence,
  Initialize,        ///< An mbarrier, for Amount arrivals.
  Arrive,            ///< Amount has the arrivals, and above them 32 bits of bytes to expect.
  ArriveAfterCopies, ///< Once the thread's small copies so far are complete.
  Test,              ///< Whether the phase of the token in Amount is over.
  UseSums,           ///< Of the product whose ticket is Amount.
  Clear,             ///< Amount bytes of shared memory, at once.
  CancelCluster,     ///< Takes one that has not started. A ClusterAnswer goes to To.

  // The rest are `tcgen05`. TensorCoreABI.h has the form of their addresses.
  AllocateColumns, ///< Amount of them, whose address goes to To. Returns 0 if it must wait.
  FreeColumns,     ///< Amount of them at From.
  GiveUpAllocating,
  /// Each returns the shared address of Amount columns and Detail lanes at From. The thread's
  /// ordinary accesses up to EndAccess are the operation's.
  LoadColumns,
  StoreColumns,
  EndAccess,
  MultiplyIntoColumns, ///< Detail is a ProductKind. Its operands are ProductOperands.
  CopyToColumns,       ///< From a matrix descriptor. Detail is a CopyShape, and Amount the bits of
                       ///< a packed element or 0.
  ShiftColumns,
  ArriveAfterProducts, ///< Once the last three kinds that the thread has issued are complete.
};

enum Groups : uint8_t {
  SmallGroups,
  BulkGroups,
  MatrixGroups,
  ColumnLoads,
  ColumnStores,
  GroupKinds
};

/// The 16 bytes that `clusterlaunchcontrol` writes and reads.
struct ClusterAnswer {
  Dim3 FirstBlock;
  uint32_t IsCancelled;
};

enum AsyncFlags : uint8_t {
  // Of copies.
  Loads = 1, ///< From global memory.
  Signals = 2,
  Multicasts = 4,
  Im2col = 8,
  InPairs = 32,  ///< Also of `tcgen05`: it is for both blocks of a pair.
  FourRows = 64, ///< A tensor copy's coordinates are a column and four rows.
  Masked = 64,   ///< Ranks has a bit for each byte in 16 that a bulk store writes.
  // Of mbarriers.
  Drops = 1,
  KeepsCount = 1, ///< The arrival after copies is not one of those that were expected.
  ByParity = 1,
  Relaxed = 16,
  // Of a matrix.
  IsTransposed = 1,
  IsPerWarp = 2, ///< Each warp of the group has bands of its own.
  // Of a wait for bulk groups.
  ReadsOnly = 1,
  // Of a product in tensor memory.
  AIsInColumns = 1,
  AIsSparse = 2,
  KeepsWeights = 4, ///< `.ws`, which has layouts of its own.
  ShiftsA = 8,
};

enum class Reduction : uint8_t { None, Add, Min, Max, Increment, Decrement, And, Or, Xor };

/// As `tensormap.replace` numbers them.
enum class DataType : uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  FlushedF32,
  F64,
  Bf16,
  Tf32,
  FlushedTf32,
  U4,
  // In shared memory, each 16 of these take 16 bytes.
  PaddedU4,
  PaddedU6,
};

constexpr uint32_t bitsOf(DataType Type) {
  constexpr uint8_t Bits[] = {8, 16, 32, 32, 64, 64, 16, 32, 32, 64, 16, 32, 32, 4, 4, 6};
  return Bits[static_cast<uint8_t>(Type)];
}

struct AsyncForm {
  AsyncOp Op;
  uint8_t Detail = 0, Flags = 0;
  Reduction Reduces = Reduction::None;

  /// Then code that raises no events leaves it out.
  constexpr bool isOnlyObserved() const {
    return Op == AsyncOp::MatrixRead || Op == AsyncOp::ProxyFence || Op == AsyncOp::EndAccess;
  }
  constexpr bool accessesColumns() const {
    return Op == AsyncOp::LoadColumns || Op == AsyncOp::StoreColumns;
  }
  /// A block's tensor core runs these in the order of their issue.
  constexpr bool isForTensorCore() const {
    return Op >= AsyncOp::MultiplyIntoColumns && Op <= AsyncOp::ShiftColumns;
  }
  /// The CodeFlags of a kernel that has it.
  constexpr uint32_t codeFlags() const {
    return HasAsync | (Op >= AsyncOp::AllocateColumns ? HasTensorMemory : 0);
  }
};

/// The low bits of an mbarrier, and of a token, count the arrivals that are still to come.
constexpr unsigned ArrivalBits = 20;

/// The runtime raises an operation's events itself, from a site for each of these. Each half of an
/// mbarrier is a flag for the phases of one parity, so a test learns nothing of the next phase.
enum AsyncRole : uint8_t { Reading, Writing, Ordering, AsyncRoleCount };

struct AsyncEventForm {
  Event Kind;
  Strength Order = Strength::Plain;
  uint8_t Traits = 0;
  uint8_t Size = 0;
};

constexpr std::array<AsyncEventForm, AsyncRoleCount> eventFormsOf(AsyncForm Form) {
  AsyncEventForm Read{Event::Read}, Write{Event::Write, Strength::Plain, LacksValue},
      Order{Event::Write, Strength::Atomic, LacksValue, sizeof(uint32_t)};
  if (Form.Op == AsyncOp::MatrixRead)
    Read.Size = 16;
  if (Form.Op == AsyncOp::SmallCopy)
    Write.Size = Form.Detail;
  if (Form.Op == AsyncOp::Initialize)
    Write = {Event::Write, Strength::Plain, 0, sizeof(uint64_t)};
  if (Form.Reduces != Reduction::None)
    Write = {Event::Update, Strength::Atomic, LacksValue};
  if (Form.Op == AsyncOp::Test)
    Order = {Event::Read, Strength::Atomic, Polls, sizeof(uint32_t)};
  else if (!(Form.Flags & Relaxed))
    Order.Traits |= Releases;
  return {Read, Write, Order};
}

struct AsyncSite {
  const Site *Place;
  const EventSite *Events[AsyncRoleCount]; ///< Null in code that raises none.
  AsyncForm Form;
};

struct AsyncOperands {
  uint64_t Common[AsyncOperandCount];
  /// For those that differ between lanes. Each lane's result replaces the first.
  uint64_t ByLane[AsyncOperandCount][WarpSize];
};

} // namespace waste::abi

#pragma GCC visibility push(default)
extern "C" {

/// Varying has a bit for each operand that is given by lane. Returns the first lane's result. A
/// test may switch fibers, in code that yields.
uint64_t __wasteWarpAsync(const waste::abi::AsyncSite *Site, waste::abi::Warp *Warp, uint32_t Lanes,
                          uint32_t Varying, waste::abi::AsyncOperands *Operands);
uint64_t __wasteThreadAsync(const waste::abi::AsyncSite *Site, uint64_t To, uint64_t From,
                            uint64_t Mbarrier, uint64_t Amount, uint64_t Ranks, uint64_t First,
                            uint64_t Second, uint64_t Third);
}
#pragma GCC visibility pop
