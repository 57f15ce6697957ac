#include "daemon/dns/answer_cache.h"

#include "tests/support.h"

namespace riddle {
namespace {

using std::chrono::seconds;

const AnswerCache::Clock::time_point kStart;

std::shared_ptr<const Answer> living(int time_to_live) {
  return std::make_shared<Answer>(Answer{{repeated("x", 1000)}, "", seconds(time_to_live)});
}

TEST(AnswerCache, KeepsAnAnswerForItsTimeToLiveAndItsTypeAlone) {
  AnswerCache cache(1 << 20);
  cache.add({"a.example"}, living(5), kStart);
  cache.add({"a.example"}, living(60), kStart);
  EXPECT_NE(cache.find({"a.example"}, kStart + seconds(59)), nullptr);
  EXPECT_EQ(cache.find({"a.example"}, kStart + seconds(60)), nullptr);
  EXPECT_EQ(cache.find({"a.example", RecordType::txt}, kStart), nullptr);
}

TEST(AnswerCache, MakesRoomByWhatWasUsedLeastRecentlyHoweverLongItWouldLive) {
  AnswerCache cache(15'000);
  cache.add({"busy"}, living(5), kStart);
  for (int i = 1; i <= 100; ++i) {
    cache.add({std::to_string(i)}, living(86'400), kStart);
    ASSERT_NE(cache.find({"busy"}, kStart), nullptr);
  }
  EXPECT_EQ(cache.find({"85"}, kStart), nullptr);
  EXPECT_NE(cache.find({"95"}, kStart), nullptr);
}

}  // namespace
}  // namespace riddle
