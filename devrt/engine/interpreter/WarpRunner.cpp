#include "devrt/engine/interpreter/WarpRunner.h"

#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/interpreter/Work.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace waste::interpreter {

using abi::WarpSize, ptx::Action;

constexpr uint64_t WorkInReport = 50'000;

void WarpRunner::runWarps(abi::Block *Running, abi::Warp *First, abi::Warp *End) {
  const auto &Code = static_cast<const Kernel &>(*exec::BlockRunner::running()->grid().Code);
  auto *Stack = static_cast<char *>(__builtin_alloca_with_align(Code.FrameSize, 8 * FrameOverhead));
  for (abi::Warp &Each : std::span(First, End))
    WarpRunner(Code, *Running, Each, {Stack, Code.FrameSize}).run();
}

WarpRunner::WarpRunner(const Kernel &Code, abi::Block &Block, abi::Warp &Warp,
                       std::span<char> Stack)
    : Code(Code), Block(Block), Warp(Warp), Stack(Stack), Paths(AllPaths.data(), 1),
      Owner(*exec::BlockRunner::running()),
      Writes(Owner.grid().Metered ? Owner.grid().Metered->Writes : nullptr),
      Work(WorkOfStartingWarp) {
  const Function &Entry = Code.Functions[0];
  Paths[0] = {pushFrame(Entry, {nullptr, nullptr, Warp.Lanes}), Entry.Instructions.data(),
              Warp.Lanes};
  Met.start(Owner.BlockBarriers, Warp.Index, Warp.Lanes);
}

void WarpRunner::run() {
  while (Met.unfinished()) {
    if (Path *Next = earliest(Status::Ready)) {
      advance(*Next);
    } else if (uint32_t Released = Met.release()) {
      resume(Released);
    } else if (lanesThatAre(Status::Polling)) {
      Owner.Warps.takeTurns(Warp);
      for (Path &Each : Paths)
        Each.State = Each.State == Status::Polling ? Status::Ready : Each.State;
    } else {
      Owner.Warps.switchToNext(Warp);
    }
    joinPaths();
  }
  reportWork();
}

void WarpRunner::reportWork() {
  if (exec::Meter *Metered = Owner.grid().Metered)
    Metered->addWork(Work);
  Work = 0;
}

WarpRunner::Path *WarpRunner::earliest(Status State) {
  auto Progress = [](const Path &Of) { return std::pair(~Of.In->Depth, Of.At->Rank); };
  Path *Found = nullptr;
  for (Path &Each : Paths)
    if (Each.State == State && (!Found || Progress(Each) < Progress(*Found)))
      Found = &Each;
  return Found;
}

uint32_t WarpRunner::lanesThatAre(Status State) const {
  uint32_t Lanes = 0;
  for (const Path &Each : Paths)
    Lanes |= Each.State == State ? Each.Lanes : 0;
  return Lanes;
}

/// Also drops those that have no lanes left.
void WarpRunner::joinPaths() {
  size_t Kept = 0;
  for (const Path &Each : Paths) {
    auto Earlier = Paths.first(Kept);
    auto Same = std::ranges::find_if(Earlier, [&](const Path &Other) {
      return Other.At == Each.At && Other.In == Each.In && Other.State == Each.State;
    });
    if (Same != Earlier.end())
      Same->Lanes |= Each.Lanes;
    else if (Each.Lanes)
      Paths[Kept++] = Each;
  }
  Paths = Paths.first(Kept);
}

/// Runs a path for as long as it is sure to be the earliest.
void WarpRunner::advance(Path &Running) {
  char *const Registers = Running.In->registers();
  const char *const Bases[] = {Registers, Code.Constants.data()};
  const bool OwnsFrame = Running.Lanes == Running.In->Lanes;
  for (bool IsFirst = true;; ++Running.At, IsFirst = false) {
    const Instruction &Next = *Running.At;
    if (Code.Traces) [[unlikely]]
      trace(Running);
    if (Code.FollowsValues) [[unlikely]]
      follow(Running);
    Work += Next.Work;
    switch (Next.What) {
    case Action::Compute: {
      const char *Arguments[MaxArguments], **Free = Arguments;
      for (Operand Each : Next.Arguments)
        *Free++ = Bases[Each.IsConstant] + Each.Offset;
      alignas(64) char Aside[WarpSize * sizeof(__uint128_t)];
      Operand Result = Next.Results[0];
      Next.Compute(OwnsFrame ? Registers + Result.Offset : Aside, Arguments);
      if (!OwnsFrame)
        blend(Registers + Result.Offset, Aside, Result.Bytes, Running.Lanes);
      break;
    }
    case Action::VariableAddress: {
      bool IsShared = Code.Source->Variables[Next.Source->Index].Where == ptx::Space::Shared;
      uint64_t Address = IsShared ? std::bit_cast<uint64_t>(Block.Shared + Next.Index)
                                  : Block.Variables[Next.Index];
      give<uint64_t>(Running, [&](unsigned) { return Address; });
      break;
    }
    case Action::LocalAddress:
      give<char *>(Running, [&](unsigned Lane) { return Running.In->locals(Lane) + Next.Index; });
      break;
    case Action::ParamsAddress:
      give<const char *>(Running, [&](unsigned) { return Block.Params + Next.Index; });
      break;
    case Action::Load:
    case Action::Store:
    case Action::Atomic:
      access(Running);
      break;
    case Action::Fence:
      fence(Running);
      break;
    case Action::Label:
      if (Paths.size() > 1 && !IsFirst)
        return;
      break;
    case Action::Jump:
      if (!jump(Running))
        return;
      break;
    case Action::Call:
      return call(Running);
    case Action::Return:
      return leave(Running);
    case Action::Service:
      if (!serve(Running))
        return;
      break;
    default:
      repack(Running);
    }
  }
}

/// Returns whether the path goes on, after the instruction that it is then at.
bool WarpRunner::jump(Path &Running) {
  const Instruction &Jump = *Running.At;
  if (Work >= WorkInReport) [[unlikely]]
    reportWork();
  uint32_t Taken = Running.Lanes;
  if (!Jump.Arguments.empty())
    Taken &= lanesWhere(read(Running, Jump.Arguments[0]));
  if (Jump.At) {
    Words Ways{};
    exec::forEachLane(Taken, [&](unsigned Lane) { Ways[Lane] = 1; });
    raise(Jump.At->Arrival, Running.Lanes, Ways);
  }
  if (!Taken) {
    Running.At += Paths.size() > 1;
    return Paths.size() == 1;
  }
  if (uint32_t Left = Running.Lanes & ~Taken) {
    Paths = {Paths.data(), Paths.size() + 1};
    Paths.back() = {Running.In, Running.At + 1, Left};
  }
  Running.At = &Running.In->Code->Instructions[Jump.Index];
  Running.Lanes = Taken;
  return Paths.size() == 1;
}

WarpRunner::Frame *WarpRunner::pushFrame(const Function &Callee, const Path &From) {
  char *Start = Top ? Top->registers() + Top->Code->frameSize() : Stack.data();
  if (sizeof(Frame) + Callee.frameSize() >
      static_cast<size_t>(Stack.data() + Stack.size() - Start)) {
    select(std::countr_zero(From.Lanes));
    const auto &[File, Line, Column, InlinedAt] = From.At->Source->At;
    exec::failForStack(Owner, {Code.Source->Files[File], Line, Column});
  }
  Top = new (Start)
      Frame{&Callee, From.In, Top, From.At, From.Lanes, From.In ? From.In->Depth + 1 : 0};
  if (Code.FollowsValues)
    unset(*Top);
  return Top;
}

void WarpRunner::release(Frame &Left, uint32_t Lanes) {
  Left.Lanes &= ~Lanes;
  while (Top && !Top->Lanes)
    Top = Top->Below;
}

void WarpRunner::call(Path &Running) {
  const Function &Callee = Code.Functions[Running.At->Index];
  Path Inside{pushFrame(Callee, Running), Callee.Instructions.data(), Running.Lanes};
  for (size_t I = 0; I < Callee.Parameters.size(); ++I)
    write(Inside, Callee.Parameters[I], read(Running, Running.At->Arguments[I]));
  if (Code.FollowsValues)
    passShadows(Inside, Callee.Parameters, Running);
  Running = Inside;
}

void WarpRunner::leave(Path &Running) {
  Frame &Left = *Running.In;
  if (!Left.Caller)
    return exit(Running);
  Path Outside{Left.Caller, Left.Call + 1, Running.Lanes};
  for (size_t I = 0; I < Left.Call->Results.size(); ++I)
    write(Outside, Left.Call->Results[I], read(Running, Running.At->Arguments[I]));
  if (Code.FollowsValues)
    passShadows(Outside, Left.Call->Results, Running);
  release(Left, Running.Lanes);
  Running = Outside;
}

void WarpRunner::exit(Path &Running) {
  for (Frame *Each = Running.In; Each; Each = Each->Caller)
    release(*Each, Running.Lanes);
  Owner.Waits.noteEnding();
  Met.finish(std::exchange(Running.Lanes, 0));
}

void WarpRunner::repack(const Path &Running) {
  const Instruction &Move = *Running.At;
  bool Packs = Move.What == Action::Pack;
  const std::vector<Operand> &Parts = Packs ? Move.Arguments : Move.Results;
  withTypeOfSize(Parts[0].Bytes, [&]<class Part>(Part) {
    alignas(64) Part Made[WarpSize * sizeof(__uint128_t) / sizeof(Part)];
    for (size_t I = 0; I < Parts.size(); ++I) {
      const auto *From =
          reinterpret_cast<const Part *>(read(Running, Move.Arguments[Packs ? I : 0]));
      for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
        Made[Packs ? Lane * Parts.size() + I : Lane] = From[Packs ? Lane : Lane * Parts.size() + I];
      if (!Packs || I + 1 == Parts.size())
        write(Running, Move.Results[Packs ? 0 : I], Made);
    }
  });
}

void WarpRunner::trace(const Path &Running) const {
  const ptx::Step &Source = *Running.At->Source;
  if (Source.Source.empty())
    return;
  std::string Text;
  for (char Each : Source.Source)
    if (Each > ' ' || !Text.ends_with(' '))
      Text += Each > ' ' ? Each : ' ';
  std::fprintf(stderr, "%s:%u: trace: block %s warp %u lanes %08x: %s\n",
               Code.Source->Files[Source.At.File].c_str(), Source.At.Line,
               report::triple(Block.BlockIdx).c_str(), Warp.Index, Running.Lanes, Text.c_str());
}

WarpRunner::Words WarpRunner::readWords(const Path &Of, Operand From) const {
  Words Result;
  withTypeOfSize(From.Bytes, [&]<class T>(T) {
    std::copy_n(reinterpret_cast<const T *>(read(Of, From)), WarpSize, Result.begin());
  });
  return Result;
}

uint64_t WarpRunner::readLane(const Path &Of, size_t Argument, unsigned Lane) const {
  Operand From = Of.At->Arguments[Argument];
  return withTypeOfSize(From.Bytes, [&]<class T>(T) {
    return static_cast<uint64_t>(reinterpret_cast<const T *>(read(Of, From))[Lane]);
  });
}

void WarpRunner::write(const Path &Of, Operand To, const void *Elements) {
  char *Register = Of.In->registers() + To.Offset;
  if (Of.Lanes == Of.In->Lanes)
    std::memcpy(Register, Elements, size_t{To.Bytes} * WarpSize);
  else
    blend(Register, static_cast<const char *>(Elements), To.Bytes, Of.Lanes);
}

void WarpRunner::select(unsigned Lane) {
  Block.ThreadIdx = {Warp.X[Lane], Warp.Y[Lane], Warp.Z[Lane]};
  Block.Lane = Lane;
}

void WarpRunner::raise(const abi::EventSite &Site, uint32_t Lanes, const Words &First,
                       const Words &Second) {
  __wasteWarpEvent(&Site, &Warp, Lanes, First.data(), Second.data(), 0);
}

} // namespace waste::interpreter
