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

TEST(AnswerCache, MakesRoomByWhatExpiresFirst) {
  AnswerCache cache(15'000);
  for (int i = 1; i <= 100; ++i) cache.add({std::to_string(i)}, living(1 + i * 37 % 100), kStart);
  int kept = 0;
  for (int i = 1; i <= 100; ++i) {
    const auto answer = cache.find({std::to_string(i)}, kStart);
    if (!answer) continue;
    ++kept;
    EXPECT_GT(answer->time_to_live, seconds(85));
  }
  EXPECT_GE(kept, 10);
}

}  // namespace
}  // namespace riddle
