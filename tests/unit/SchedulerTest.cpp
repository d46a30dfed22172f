#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/stream/Event.h"
#include "devrt/core/stream/Submit.h"

#include <gtest/gtest.h>

#include <future>

using namespace waste::stream;

namespace {

class Streams : public testing::Test {
protected:
  static StreamRef make(Stream::Mode Ordering) {
    return std::make_shared<Stream>(Ordering, "a stream");
  }
  void append(const StreamRef &Target, char Letter) {
    submitTask(Target, "a task", [this, Letter] { Order += Letter; });
  }

  std::string Order;
};

TEST_F(Streams, TheLegacyStreamAndBlockingOnesTakeTurns) {
  const StreamRef First = make(Stream::Mode::Blocking);
  const StreamRef Second = make(Stream::Mode::Blocking);
  append(First, 'a');
  append(First, 'b');
  append(legacyStream(waste::device::context()), 'c');
  append(Second, 'd');
  EXPECT_EQ(synchronize(Second), cudaSuccess);
  EXPECT_EQ(Order, "abcd");
}

TEST_F(Streams, AnEventOrdersTwoThatAreOtherwiseFree) {
  const StreamRef Producer = make(Stream::Mode::NonBlocking);
  const StreamRef Consumer = make(Stream::Mode::NonBlocking);
  const auto Ready = std::make_shared<Event>(waste::device::context(), cudaEventDefault);
  append(Producer, 'a');
  Ready->record(Producer);
  Ready->holdBack(Consumer);
  append(Consumer, 'b');
  EXPECT_EQ(synchronize(Consumer), cudaSuccess);
  EXPECT_EQ(Order, "ab");
}

TEST_F(Streams, WorkRunsEvenIfNobodySynchronizes) {
  const StreamRef Target = make(Stream::Mode::NonBlocking);
  std::promise<void> Started;
  std::promise<void> MayEnd;
  submitTask(Target, "a task", [&] {
    Started.set_value();
    MayEnd.get_future().wait();
  });
  Started.get_future().wait();
  EXPECT_EQ(query(Target), cudaErrorNotReady);
  MayEnd.set_value();
  EXPECT_EQ(synchronize(Target), cudaSuccess);
}

TEST_F(Streams, WorkRunsOnTheSpotOnlyIfNoneIsAheadOfIt) {
  struct Counted : Barrier {
    Result run() override {
      ++Runs;
      return {};
    }
    int Runs = 0;
  } Work;
  const StreamRef Target = make(Stream::Mode::NonBlocking);
  std::promise<void> MayEnd;
  submitTask(Target, "a task", [&] { MayEnd.get_future().wait(); });
  EXPECT_FALSE(Scheduler::get().runIfIdle(*Target, Work, /*HostWaits=*/true));
  EXPECT_EQ(Work.Runs, 0);
  MayEnd.set_value();
  Scheduler::get().waitForEveryDevice();
  EXPECT_EQ(Scheduler::get().runIfIdle(*Target, Work, /*HostWaits=*/true), cudaSuccess);
  EXPECT_EQ(Work.Runs, 1);
}

} // namespace
