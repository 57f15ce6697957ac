#include "store/journal/tally.h"

#include "base/clock.h"
#include "store/journal/recorder.h"
#include "tests/support.h"

namespace riddle {
namespace {

class Tally : public testing::Test {
 protected:
  // Each recipient has a verdict of its own, with all the rules.
  EntryId add(std::time_t age, const std::string& label, const Strings& rules,
              std::size_t recipients = 1) {
    JournalEntry entry{.id = (now_ - age) * kIdsPerSecond + ++added_, .action = "tag"};
    entry.verdicts.assign(recipients, {.label = label});
    JournalBatch batch(database_, paths_, false);
    std::string packed;
    for (const std::string& id : rules)
      pack_rule(batch.number_of({id, "f"}, entry.id), nullptr, packed);
    batch.add(entry, Strings(recipients, packed));
    batch.commit();
    return entry.id;
  }

  const std::time_t now_ = std::time(nullptr);
  EntryId added_ = 0;
  TempFolder folder_;
  JournalPaths paths_{Settings{.state = folder_.path("state")}};
  Database database_ = create_journal(paths_);
  JournalTally tally_;
};

TEST_F(Tally, AgreesWithAPlainCountHoweverTheRowsAreCut) {
  Random random(7);
  std::map<JournalTally::RuleName, std::size_t> hits;
  std::size_t spam = 0;
  for (int day = 40; day > 0; --day) {
    const bool is_counted = day <= 20;
    for (int i = 0; i < 5 && (is_counted || day > 32); ++i) {
      const Strings rules{"a", fmt::format("r{}", random.below(30))};
      const bool is_spam = random.chance(0.4);
      add(day * kSecondsPerDay, is_spam ? "spam" : "ham", rules, 1 + random.below(3));
      for (const std::string& id : is_counted ? rules : Strings()) ++hits[{id, "f"}];
      spam += is_counted && is_spam ? 1 : 0;
    }
    tally_.catch_up(database_, 1 + random.below(9));
  }
  while (!tally_.catch_up(database_, 2)) {
  }
  EXPECT_EQ(tally_.hits_since(0), hits);
  EXPECT_EQ(tally_.between(0, now_).all(), 100);
  EXPECT_EQ(tally_.between(0, now_).spam, spam);
  EXPECT_EQ(tally_.between(now_ - 5 * kSecondsPerDay / 2, now_).all(), 10);
  EXPECT_EQ((tally_.hits_since(now_ - 5 * kSecondsPerDay / 2)[{"a", "f"}]), 10);
}

TEST_F(Tally, KeepsTheLastTwentyMessagesOfARule) {
  std::vector<EntryId> ids;
  for (int i = 0; i < 25; ++i) ids.insert(ids.begin(), add(60, "ham", {"a"}, 2));
  tally_.catch_up(database_, 1000);
  ids.resize(20);
  EXPECT_EQ(tally_.recent_messages({"a", "f"}), ids);
}

}  // namespace
}  // namespace riddle
