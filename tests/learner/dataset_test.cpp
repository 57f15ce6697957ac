#include <set>

#include "learner/core/coverage.h"
#include "tests/support.h"

namespace riddle {
namespace {

TEST(Dataset, SortsTheFlagsOfARowAndKeepsEachOnce) {
  Random random(1);
  for (const std::size_t count : {1, 2, 3, 16, 17, 255, 256, 257, 40'000, 100'000}) {
    std::vector<AttributeId> flags(random.below(300));
    for (AttributeId& flag : flags) flag = static_cast<AttributeId>(random.below(count));
    Dataset data({0}, 2);
    data.set_flags(count, {flags});
    EXPECT_TRUE(std::ranges::equal(data.flags_of(0), std::set(flags.begin(), flags.end())))
        << count;
  }
}

TEST(Dataset, KnowsEachFlagWhetherOrNotItKeepsAColumnForIt) {
  constexpr AttributeId kFlags = 6000;
  constexpr Row kRows = 70;
  Random random(1);
  std::vector<std::set<AttributeId>> truth(kRows);
  std::vector<std::vector<AttributeId>> by_row;
  for (std::set<AttributeId>& flags : truth) {
    while (flags.size() < 500) flags.insert(static_cast<AttributeId>(random.below(kFlags)));
    random.shuffle(by_row.emplace_back(flags.begin(), flags.end()));
  }
  Dataset data(std::vector<LabelId>(kRows), 2);
  data.set_flags(kFlags, by_row);
  ASSERT_EQ(data.rows_with(kFlags - 1), nullptr);

  Coverage coverage(data, data.all_examples());
  for (Row row = 0; row < kRows; ++row) {
    ASSERT_TRUE(std::ranges::equal(data.flags_of(row), truth[row]));
    for (AttributeId flag = 0; flag < kFlags; flag += 7) {
      ASSERT_EQ(data.code(flag, row), truth[row].count(flag));
      ASSERT_EQ(coverage.rows_of(riddle::Test{flag}).has(row), truth[row].contains(flag));
    }
  }
}

}  // namespace
}  // namespace riddle
