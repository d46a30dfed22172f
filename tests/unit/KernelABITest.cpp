// Objects that users have stored hold these offsets and numbers, on every processor.
#include "devrt/base/abi/KernelABI.h"

#include <gtest/gtest.h>

#include <cstddef>

using namespace waste::abi;

namespace {

using OffsetAndSize = std::pair<size_t, size_t>;

void expectField(const char *Name, OffsetAndSize Found, OffsetAndSize Wanted) {
  EXPECT_EQ(Found, Wanted) << Name;
}

// NOLINTBEGIN(bugprone-sizeof-expression): some fields are pointers.
#define EXPECT_FIELD(Name, Offset, Size)                                                           \
  expectField(#Name, {offsetof(Tested, Name), sizeof(Tested::Name)}, {Offset, Size})

/// Each list is numbered from 0.
template <auto... Values> void expectInOrder() {
  unsigned Wanted = 0;
  for (const auto Each : {Values...})
    EXPECT_EQ(static_cast<unsigned>(Each), Wanted++);
}

// The descriptions in programs of every version are read in place, so these may never change.

TEST(EveryVersion, Dim3) {
  using Tested = Dim3;
  EXPECT_EQ(sizeof(Tested), 12U);
  EXPECT_FIELD(X, 0, 4);
  EXPECT_FIELD(Y, 4, 4);
  EXPECT_FIELD(Z, 8, 4);
}

TEST(EveryVersion, Image) {
  using Tested = Image;
  EXPECT_FIELD(Version, 0, 4);
  EXPECT_FIELD(Architecture, 4, 4);
  EXPECT_FIELD(KernelCount, 8, 4);
  EXPECT_FIELD(VariableCount, 12, 4);
  EXPECT_FIELD(Kernels, 16, 8);
  EXPECT_FIELD(Variables, 24, 8);
  EXPECT_FIELD(Architectures, 32, 8);
  EXPECT_FIELD(Bitcode, 40, 8);
  EXPECT_FIELD(BitcodeSize, 48, 8);
  EXPECT_FIELD(CpuLevel, 56, 4);
  // An image of version 1 ends here.
  EXPECT_FIELD(Served, 64, 8);
  EXPECT_FIELD(Next, 72, 8);
  EXPECT_EQ(sizeof(Tested), 80U);
}

TEST(EveryVersion, Kernel) {
  using Tested = Kernel;
  EXPECT_EQ(sizeof(Tested), 72U);
  EXPECT_FIELD(Name, 0, 8);
  EXPECT_FIELD(DisplayName, 8, 8);
  EXPECT_FIELD(Parameters, 16, 8);
  EXPECT_FIELD(Codes, 24, 8);
  EXPECT_FIELD(ParameterCount, 32, 4);
  EXPECT_FIELD(CodeCount, 36, 4);
  EXPECT_FIELD(ParamsSize, 40, 4);
  EXPECT_FIELD(MaxThreads, 44, 4);
  EXPECT_FIELD(StaticSharedSize, 48, 4);
  EXPECT_FIELD(LocalSize, 52, 4);
  EXPECT_FIELD(Cluster, 56, 12);
  EXPECT_FIELD(MaxClusterSize, 68, 4); // Zeroed padding in version 1.
}

TEST(EveryVersion, Parameter) {
  using Tested = Parameter;
  EXPECT_EQ(sizeof(Tested), 8U);
  EXPECT_FIELD(Offset, 0, 4);
  EXPECT_FIELD(Size, 4, 4);
}

TEST(EveryVersion, Variable) {
  using Tested = Variable;
  EXPECT_EQ(sizeof(Tested), 56U);
  EXPECT_FIELD(Name, 0, 8);
  EXPECT_FIELD(DisplayName, 8, 8);
  EXPECT_FIELD(Initial, 16, 8);
  EXPECT_FIELD(Relocations, 24, 8);
  EXPECT_FIELD(Size, 32, 8);
  EXPECT_FIELD(Alignment, 40, 4);
  EXPECT_FIELD(RelocationCount, 44, 4);
  EXPECT_FIELD(Kind, 48, 4);
}

TEST(EveryVersion, Relocation) {
  using Tested = Relocation;
  EXPECT_EQ(sizeof(Tested), 16U);
  EXPECT_FIELD(Offset, 0, 8);
  EXPECT_FIELD(Variable, 8, 8);
}

TEST(EveryVersion, VariableKind) {
  using enum VariableKind;
  expectInOrder<Global, Constant, Managed, Literal, Host>();
}

// Code of an older version runs from its bitcode, so the rest may change along with the version.

TEST(ThisVersion, Constants) {
  EXPECT_EQ(Version, 2U);
  EXPECT_EQ(WarpSize, 32U);
  EXPECT_EQ(SharedGap, 1024U);
}

TEST(ThisVersion, Meeting) {
  using enum Meeting;
  expectInOrder<Shuffle, Ballot, ActiveMask, Barrier, NamedBarrier, NamedArrive, ClusterArrive,
                ClusterWait, GridArrive, GridWait>();
}

TEST(ThisVersion, AccessKind) {
  using enum AccessKind;
  expectInOrder<None, Read, Write, Atomic>();
}

TEST(ThisVersion, Space) {
  using enum Space;
  expectInOrder<Unknown, Shared, DynamicShared, Local, Params>();
}

TEST(ThisVersion, Event) {
  using enum Event;
  expectInOrder<Read, Write, Update, Fence, BlockScope, Publish, LaunchDependents, AwaitDependency,
                Branch, Barrier, NamedBarrier, ClusterBarrier, GridBarrier, Vote, Shuffle>();
}

TEST(ThisVersion, Strength) {
  using enum Strength;
  expectInOrder<Plain, Volatile, BlockAtomic, Atomic>();
}

TEST(ThisVersion, LaunchFact) {
  EXPECT_EQ(ClusterDim, 0);
  EXPECT_EQ(HasClusters, 3);
  EXPECT_EQ(IsCooperative, 4);
  EXPECT_EQ(DynamicSharedSize, 5);
  EXPECT_EQ(Multiprocessor, 6);
  EXPECT_EQ(SharedStride, 7);
  EXPECT_EQ(StaticSharedSize, 8);
  EXPECT_EQ(LaunchNumber, 9);
  EXPECT_EQ(LaunchFactCount, 10);
}

TEST(ThisVersion, EventTraits) {
  EXPECT_EQ(Leaves, 1);
  EXPECT_EQ(Releases, 2);
  EXPECT_EQ(Polls, 4);
  EXPECT_EQ(LacksValue, 16);
  EXPECT_EQ(GoesOn, 32);
  EXPECT_EQ(AloneInShared, 64);
  EXPECT_EQ(AloneInGlobal, 128);
}

TEST(ThisVersion, CodeFlags) {
  EXPECT_EQ(HasBarriers, 1U);
  EXPECT_EQ(HasWaits, 2U);
  EXPECT_EQ(ObservesWarps, 4U);
  EXPECT_EQ(LoopsOverWarps, 8U);
  EXPECT_EQ(Yields, 16U);
}

TEST(ThisVersion, Window) {
  using Tested = Window;
  EXPECT_EQ(sizeof(Tested), 24U);
  EXPECT_FIELD(Begin, 0, 8);
  EXPECT_FIELD(Limit, 8, 8);
  EXPECT_FIELD(Memory, 16, 8);
}

TEST(ThisVersion, Block) {
  using Tested = Block;
  EXPECT_EQ(sizeof(Tested), 144U);
  EXPECT_FIELD(BlockIdx, 0, 12);
  EXPECT_FIELD(BlockDim, 12, 12);
  EXPECT_FIELD(GridDim, 24, 12);
  EXPECT_FIELD(ThreadIdx, 36, 12);
  EXPECT_FIELD(Lane, 48, 4);
  EXPECT_FIELD(Facts, 52, 40);
  EXPECT_FIELD(BarrierVotes, 92, 4);
  EXPECT_FIELD(Params, 96, 8);
  EXPECT_FIELD(Shared, 104, 8);
  EXPECT_FIELD(ClusterShared, 112, 8);
  EXPECT_FIELD(Variables, 120, 8);
  EXPECT_FIELD(Attending, 128, 8);
  EXPECT_FIELD(SharedShadow, 136, 8);
}

TEST(ThisVersion, Warp) {
  using Tested = Warp;
  EXPECT_EQ(sizeof(Tested), 432U);
  EXPECT_FIELD(StackPointer, 0, 8);
  EXPECT_FIELD(FramePointer, 8, 8);
  EXPECT_FIELD(ResumeAt, 16, 8);
  EXPECT_FIELD(Next, 24, 8);
  EXPECT_FIELD(Lanes, 32, 4);
  EXPECT_FIELD(Index, 36, 4);
  EXPECT_FIELD(X, 40, 128);
  EXPECT_FIELD(Y, 168, 128);
  EXPECT_FIELD(Z, 296, 128);
  EXPECT_FIELD(IsParted, 424, 4);
  EXPECT_FIELD(Kept, 428, 4);
}

TEST(ThisVersion, Site) {
  using Tested = Site;
  EXPECT_EQ(sizeof(Tested), 64U);
  EXPECT_FIELD(File, 0, 8);
  EXPECT_FIELD(ObjectName, 8, 8);
  EXPECT_FIELD(Line, 16, 4);
  EXPECT_FIELD(Column, 20, 4);
  EXPECT_FIELD(Size, 24, 4);
  EXPECT_FIELD(Span, 28, 4);
  EXPECT_FIELD(Window, 32, 4);
  EXPECT_FIELD(ObjectSize, 36, 4);
  EXPECT_FIELD(Scale, 40, 4);
  EXPECT_FIELD(LaneStride, 44, 4);
  EXPECT_FIELD(Kind, 48, 1);
  EXPECT_FIELD(Memory, 49, 1);
  EXPECT_FIELD(AlignLog2, 50, 1);
  EXPECT_FIELD(IsShadow, 51, 1);
  EXPECT_FIELD(InlinedAt, 56, 8);
}

TEST(ThisVersion, InlinedCall) {
  using Tested = InlinedCall;
  EXPECT_EQ(sizeof(Tested), 24U);
  EXPECT_FIELD(File, 0, 8);
  EXPECT_FIELD(Outer, 8, 8);
  EXPECT_FIELD(Line, 16, 4);
  EXPECT_FIELD(Column, 20, 4);
}

TEST(ThisVersion, EventSite) {
  using Tested = EventSite;
  EXPECT_EQ(sizeof(Tested), 56U);
  EXPECT_FIELD(File, 0, 8);
  EXPECT_FIELD(Line, 8, 4);
  EXPECT_FIELD(Column, 12, 4);
  EXPECT_FIELD(Index, 16, 4);
  EXPECT_FIELD(Size, 20, 4);
  EXPECT_FIELD(Follows, 24, 8);
  EXPECT_FIELD(WrittenArguments, 32, 8);
  EXPECT_FIELD(Kind, 40, 1);
  EXPECT_FIELD(Order, 41, 1);
  EXPECT_FIELD(Traits, 42, 1);
  EXPECT_FIELD(AlignLog2, 43, 1);
  EXPECT_FIELD(Promised, 44, 1);
  EXPECT_FIELD(SpareThreads, 46, 2);
  EXPECT_FIELD(InlinedAt, 48, 8);
}

TEST(ThisVersion, SharedVariable) {
  using Tested = SharedVariable;
  EXPECT_EQ(sizeof(Tested), 16U);
  EXPECT_FIELD(Name, 0, 8);
  EXPECT_FIELD(Offset, 8, 4);
  EXPECT_FIELD(Size, 12, 4);
}

TEST(ThisVersion, Code) {
  using Tested = Code;
  EXPECT_EQ(sizeof(Tested), 48U);
  EXPECT_FIELD(Run, 0, 8);
  EXPECT_FIELD(Shared, 8, 8);
  EXPECT_FIELD(SharedCount, 16, 4);
  EXPECT_FIELD(DynamicSharedOffset, 20, 4);
  EXPECT_FIELD(RowWidth, 24, 4);
  EXPECT_FIELD(Flags, 28, 4);
  EXPECT_FIELD(WindowCount, 32, 4);
  EXPECT_FIELD(FrameSize, 36, 4);
  EXPECT_FIELD(WarpFrameSize, 40, 4);
}

// NOLINTEND(bugprone-sizeof-expression)

} // namespace
