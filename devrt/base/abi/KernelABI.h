// The whole contract between compiled kernels and the runtime.
//
// The compiler lays out the descriptions (Image and all it points to) as constants in the object
// file. The runtime fills in the running state (Block, Warp), and compiled code calls back through
// the services at the end of this file. Any change to a layout or a meaning needs a new Version.
#pragma once

#include <cstdint>

namespace waste::abi {

constexpr uint32_t Version = 2;
constexpr uint32_t WarpSize = 32;

/// Unused bytes before, between and after shared variables. Compiled code may read this far
/// outside a variable on behalf of inactive lanes.
constexpr uint32_t SharedGap = 1024;

/// A loop that may wait first calls the runtime after this many turns.
constexpr uint32_t TurnsBeforeWaiting = 16;

struct Dim3 {
  uint32_t X, Y, Z;
};

// Running state.

/// A range of device addresses that an access has used before, which spares it the next look-up.
/// With `Offset = Address - Begin`, an access is valid at `Memory + Offset` if Offset, rotated
/// right by the site's AlignLog2, is below Limit. A zeroed window admits nothing.
struct Window {
  uint64_t Begin, Limit;
  char *Memory;
};

/// Indices of Block::Facts, in the order of headers/waste/primitives.h.
enum LaunchFact : uint8_t {
  ClusterDim = 0, ///< Three of them.
  HasClusters = 3,
  IsCooperative,
  DynamicSharedSize,
  Multiprocessor,
  SharedStride,
  StaticSharedSize,
  LaunchNumber,
  LaunchFactCount
};

struct Attendance;

/// The block that a worker is running. Code::WindowCount windows follow it in memory.
struct Block {
  Dim3 BlockIdx, BlockDim, GridDim;
  Dim3 ThreadIdx; ///< Of the thread that scalar code is running for.
  uint32_t Lane;  ///< Likewise.
  uint32_t Facts[LaunchFactCount];
  uint32_t BarrierVotes; ///< A running total over counting barriers, for vector code.
  const char *Params;
  char *Shared;
  char *ClusterShared;       ///< That of the cluster's first block.
  const uint64_t *Variables; ///< The address of each of Image::Variables.
  Attendance *Attending;     ///< For code that raises events; see EventABI.h.
  char *SharedShadow;        ///< The undefined bits of Shared, if values are followed.
};

/// The threads that one call of vector code runs, and the fiber that runs them.
struct Warp {
  void *StackPointer, *FramePointer, *ResumeAt;
  Warp *Next; ///< The ring of unfinished fibers. With none, a later warp with a lower X, if any.
  uint32_t Lanes;
  uint32_t Index; ///< In its block.
  uint32_t X[WarpSize], Y[WarpSize], Z[WarpSize];
  uint32_t IsParted; ///< Whether the code that runs has only some of its unfinished lanes.
  uint32_t Kept;     ///< The lanes that go on after a service that may part them.
};

/// Where threads wait for each other. Each gives a key, a value and a third operand, 0 if unnamed.
enum class Meeting : uint8_t {
  Shuffle, ///< Mask, value, source lane.
  Ballot,  ///< Mask, vote.
  ActiveMask,
  // A warp comes to these as a whole. Those that take votes return their count.
  Barrier,      ///< 0, vote.
  NamedBarrier, ///< Number, vote, threads.
  NamedArrive,  ///< Number, 0, threads.
  ClusterArrive,
  ClusterWait, ///< It arrives first, unless it has.
  GridArrive,
  GridWait, ///< Likewise.
};

/// The atomic operations whose operands can be joined before they reach memory.
enum class Update : uint8_t { Add, And, Or, Xor, Min, Max, UnsignedMin, UnsignedMax };

// Descriptions.

enum class AccessKind : uint8_t { None, Read, Write, Atomic };

/// What the compiler knows of the memory that a site accesses.
enum class Space : uint8_t { Unknown, Shared, DynamicShared, Local, Params };

/// A call in the user's source through which a site was inlined.
struct InlinedCall {
  const char *File;
  const InlinedCall *Outer;
  uint32_t Line, Column;
};

/// A place in the source where compiled code may call the runtime.
///
/// An access to an unknown space passes device addresses. Any other passes offsets and an Object,
/// and means `Object + Offset * Scale + Lane * LaneStride`.
struct Site {
  const char *File;
  const char *ObjectName;
  uint32_t Line, Column;
  uint32_t Size; ///< Bytes that one thread accesses.
  uint32_t Span; ///< Bytes from its offset on that the window must cover.
  uint32_t Window;
  uint32_t ObjectSize, Scale, LaneStride;
  AccessKind Kind;
  Space Memory;
  uint8_t AlignLog2;
  bool IsShadow; ///< It mirrors another access, which reports any fault.
  const InlinedCall *InlinedAt;
};

/// What code that is made for the checks tells the runtime. Each lane gives two operands.
enum class Event : uint8_t {
  Read,   ///< Address, value. The value is known only if the read is not plain.
  Write,  ///< Address, value.
  Update, ///< Address, old value.
  Fence,
  BlockScope, ///< Whether it begins.
  /// Address. It comes before an Update that may hand data over, whose own event comes after it.
  Publish,
  LaunchDependents,
  AwaitDependency,
  Branch, ///< The way taken. Only the profile asks for it.
  // These are raised twice, as the lanes arrive and as they leave.
  Barrier,
  NamedBarrier, ///< Its number.
  ClusterBarrier,
  GridBarrier,
  Vote,    ///< Mask.
  Shuffle, ///< Mask, source lane.
};

enum class Strength : uint8_t { Plain, Volatile, BlockAtomic, Atomic };

enum EventTraits : uint8_t {
  Leaves = 1,   ///< The second event of a pair.
  Releases = 2, ///< An atomic operation that has a fence built in.
  Polls = 4,    ///< A branch depends on what it reads.
  /// All accesses through the same argument of the kernel are to the element with the thread's
  /// index in a grid of one dimension.
  OwnsElement = 8,
  LacksValue = 16,
  GoesOn = 32,         ///< An arrival that does not wait.
  AloneInShared = 64,  ///< No thread of its block can race with this access to shared memory.
  AloneInGlobal = 128, ///< A read that can race in global memory only with WrittenArguments.
};

/// What a GPU's compiler takes for granted of a read.
enum class Promise : uint8_t {
  None,
  ReadOnly,   ///< The launch does not write the data.
  Unshared,   ///< No other thread does, so the value that the thread last saw will do.
  MayBreak,   ///< For the writes of a kernel that has such reads.
  Remembered, ///< For the access whose value an Unshared read may be given.
};

struct EventSite {
  const char *File;
  uint32_t Line, Column;
  uint32_t Index; ///< Counts a kernel's event sites from 0.
  uint32_t Size;  ///< Of an access, or 0 if its second operand is that. A Barrier's number.
  /// A bit for each Barrier that a thread which comes here has either passed or gone round.
  uint64_t Follows;
  /// A bit for each 8-byte word of the kernel's arguments that is a pointer to write through.
  uint64_t WrittenArguments;
  Event Kind;
  Strength Order;
  uint8_t Traits;
  uint8_t AlignLog2; ///< What the compiler knows of an access's address.
  Promise Promised;
  /// A thread whose threadIdx.x has any of these bits makes no use of what it reads here.
  uint16_t SpareThreads;
  const InlinedCall *InlinedAt;
};

struct SharedVariable {
  const char *Name;
  uint32_t Offset, Size;
};

enum CodeFlags : uint32_t {
  HasBarriers = 1,
  HasWaits = 2,       ///< It has a loop that may wait for another thread's write.
  ObservesWarps = 4,  ///< Which threads share a warp matters to it.
  LoopsOverWarps = 8, ///< Its barriers have become loops, and need no fibers.
  Yields = 16,        ///< Its warps or threads also take turns between barriers.
  Recurses = 32,      ///< As a warp, whose frames hold those of all its lanes.
  HasAsync = 64,      ///< It has an operation of AsyncABI.h.
  HasTensorMemory = 128,
};

/// Scalar code runs the thread Block::ThreadIdx and ignores the warps. Vector code runs the warps
/// from First up to End, which must be a single one if it has barriers or yields.
using Entry = void (*)(Block *Running, Warp *First, Warp *End);

/// One way to run a kernel.
///
/// Vector code sees a warp as rows of RowWidth lanes. Along a row, threadIdx.x counts up from a
/// multiple of 32 (from 0 if RowWidth < 32), and y and z are fixed. Rows of 1 assume nothing.
struct Code {
  Entry Run;
  const SharedVariable *Shared;
  uint32_t SharedCount;
  uint32_t DynamicSharedOffset;
  uint32_t RowWidth; ///< 0 for scalar code.
  uint32_t Flags;
  uint32_t WindowCount;
  uint32_t FrameSize;     ///< Bytes of local variables in one fiber, recursion aside.
  uint32_t WarpFrameSize; ///< And for each warp, if it loops over them.
};

struct Parameter {
  uint32_t Offset, Size;
};

struct Kernel {
  const char *Name;        ///< Pairs it with a host stub.
  const char *DisplayName; ///< As the user wrote it.
  const Parameter *Parameters;
  const Code *Codes;
  uint32_t ParameterCount, CodeCount;
  uint32_t ParamsSize;
  uint32_t MaxThreads; ///< From __launch_bounds__, or 0.
  uint32_t StaticSharedSize, LocalSize;
  Dim3 Cluster;            ///< From __cluster_dims__, or zeros.
  uint32_t MaxClusterSize; ///< From __launch_bounds__, or 0, as is the padding here in version 1.
};

enum class VariableKind : uint32_t {
  Global,
  Constant,
  Managed, ///< Lives in its host shadow.
  Literal, ///< Strings, virtual tables and other constants that have no host shadow.
  Host,    ///< A host function that -deviceemu lets kernels call; only its address is bound.
};

/// The 8 bytes at Offset hold an addend, to which the address of a variable must be added.
struct Relocation {
  uint64_t Offset;
  uint64_t Variable;
};

struct Variable {
  const char *Name, *DisplayName;
  const void *Initial; ///< Null for zeros.
  const Relocation *Relocations;
  uint64_t Size;
  uint32_t Alignment, RelocationCount;
  VariableKind Kind;
};

/// The device code of one source file, or of one device link.
struct Image {
  uint32_t Version;
  uint32_t Architecture; ///< The one compiled for, such as 90.
  uint32_t KernelCount, VariableCount;
  const Kernel *Kernels;
  const Variable *Variables;
  const char *Architectures; ///< All that were asked for, such as "75,90".
  const char *Bitcode;       ///< Unoptimized, for the JIT plug-in.
  uint64_t BitcodeSize;
  uint32_t CpuLevel; ///< The abi::CpuLevel that Kernel::Codes need.
  // Version 1 ends here. Architectures for which the source reads differently have an image each.
  const char *Served; ///< Those of Architectures that this one is the code of.
  const Image *Next;
};

} // namespace waste::abi

#pragma GCC visibility push(default)
extern "C" {

// Called by an object's constructor and destructor. Several objects may register one image, and
// each unregisters it. A name that the image lacks is no error until the program uses it.
void __wasteRegisterImage(const waste::abi::Image *Image);
void __wasteBindKernel(const waste::abi::Image *Image, const char *Name, const void *HostStub);
void __wasteBindVariable(const waste::abi::Image *Image, const char *Name, void *HostShadow);
void __wasteUnregisterImage(const waste::abi::Image *Image);

/// Called by a destructor under --coverage. Blank is the .gcda file with every count at 0, and each
/// counter has its offset in it.
void __wasteSaveCoverage(const char *Name, const char *Blank, uint64_t Size,
                         const uint64_t *Counters, const uint32_t *Offsets, uint64_t Count);

// Services for any compiled code.
waste::abi::Block *__wasteBlock();
void *__wasteResolve(const waste::abi::Site *Site, char *Object, uint64_t Offset);
void *__wasteHostPointer(uint64_t Address);
uint32_t __wasteAddressSpace(uint64_t Address);
int __wastePrintf(const waste::abi::Site *Site, uint64_t Format, const uint64_t *Arguments,
                  uint32_t Count);
void __wasteAssertFail(const waste::abi::Site *Site, uint64_t Text, uint64_t File, uint32_t Line,
                       uint64_t Function);
void __wasteTrap(const waste::abi::Site *Site);
void __wasteBadCall(const waste::abi::Site *Site);
void __wasteCheckStack(const waste::abi::Site *Site); ///< Before a call.
[[noreturn]] void __wasteExitThread();
uint64_t __wasteMalloc(uint64_t Size);
void __wasteFree(const waste::abi::Site *Site, uint64_t Address);
uint64_t __wasteClock();
/// Gives others a turn. Scalar code passes no warp.
void __wasteSleep(waste::abi::Warp *Warp, uint32_t Lanes);

// Base is the kernel argument that an address derives from, or 0.
void __wasteThreadEvent(const waste::abi::EventSite *Site, uint64_t First, uint64_t Second,
                        uint64_t Base);
void __wasteWarpEvent(const waste::abi::EventSite *Site, const waste::abi::Warp *Warp,
                      uint32_t Lanes, const uint64_t *First, const uint64_t *Second, uint64_t Base);

// Services for scalar code. Each may switch fibers.
uint32_t __wasteMeet(const waste::abi::Site *Site, uint32_t Meeting, uint32_t Key, uint32_t Value,
                     uint32_t Third);
/// Called by a loop that may wait. State is a hash of what decides its further course. Returns
/// after how many more turns to call again.
uint32_t __wasteWait(uint32_t Turns, uint32_t State);
void __wasteYield();

// Services for vector code. Offsets and Data have an element for each lane; Lanes may be empty.
void __wasteAccessLanes(const waste::abi::Site *Site, const waste::abi::Warp *Warp, uint32_t Lanes,
                        char *Object, const uint64_t *Offsets, char *Data);
void *__wasteResolveForLanes(const waste::abi::Site *Site, const waste::abi::Warp *Warp,
                             uint32_t Lanes, char *Object, uint64_t Offset);
/// Fills the site's window if Address is valid, and reports nothing.
void __wasteOpenWindow(const waste::abi::Site *Site, uint64_t Address);
/// An abi::Update that may be made late. All of the kernel's Atomic sites of unknown space are
/// such.
void __wasteDeferUpdate(char *Real, uint64_t Operand, uint32_t Operation, uint32_t Size);

// Services for vector code that may switch fibers. Votes is a set of lanes.
/// For a warp that is not parted.
uint32_t __wasteWarpBarrier(const waste::abi::Site *Site, waste::abi::Warp *Warp, uint32_t Meeting,
                            uint32_t Key, uint32_t Votes, uint32_t Third);
/// For a warp that is.
void __wasteWarpYield(waste::abi::Warp *Warp);
// These two may return several times, each time for other lanes, which Warp::Kept names. Parked
// lanes are those that stand elsewhere in the code.
/// Eager are the parked lanes that could do something for those that wait.
uint32_t __wasteWarpWait(waste::abi::Warp *Warp, uint32_t Lanes, uint32_t Parked, uint32_t Eager,
                         uint32_t Turns, uint32_t State);
/// Operands has each of the three for all lanes in turn. The results replace the first.
void __wasteLanesMeet(const waste::abi::Site *Site, waste::abi::Warp *Warp, uint32_t Meeting,
                      uint32_t Lanes, uint32_t Parked, uint32_t *Operands);
}
#pragma GCC visibility pop
