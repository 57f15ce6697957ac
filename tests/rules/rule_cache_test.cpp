#include "rules/file/rule_cache.h"

#include <filesystem>

#include "base/files.h"
#include "base/hash.h"
#include "rules/file/rule_writer.h"
#include "tests/rules/random_rules.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

class RuleCache : public WithCache {
 protected:
  // Large enough to be kept.
  std::string write_rules(const std::string& text) const {
    return home_.write("rules.yaml", text + repeated("# A comment.\n", 2000));
  }

  static std::optional<RuleSet> kept(const std::string& path) {
    return cached_rules(path, checksum_of(read_file(path, 1)));
  }
};

std::vector<std::pair<std::uint32_t, std::uint32_t>> places_in(const RuleSet& set) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> places;
  for (const Rule& rule : set.rules) {
    places.emplace_back(rule.where.line, rule.where.column);
    for (const Condition* one : conditions_in(rule.when))
      places.emplace_back(one->where.line, one->where.column);
  }
  return places;
}

TEST_F(RuleCache, GivesWhatTheYamlGives) {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    RuleSet made = random_rules(random, random.chance(0.5) ? Mode::vote : Mode::first_match);
    give_random_points(made, random);
    made.rules.push_back(parse_rules(R"(
version: 1
rules:
  - {id: all-keys, description: Text, when: {size: {gt: 9}}, then: spam, action: reject, reply: No,
     expires: 2031-01-31, accuracy: 0.5, coverage: 0.25, covered: 4, correct: 2,
     examples: {match: [{size: 10}], no_match: [{header.x: y}]}}
)",
                                     "")
                             .rules.front());
    const std::string path = write_rules(to_yaml(made));
    ASSERT_FALSE(kept(path));
    const RuleSet parsed = load_rules(Strings{path}).front();
    ASSERT_TRUE(kept(path));
    const RuleSet again = load_rules(Strings{path}).front();
    ASSERT_EQ(again, parsed);
    ASSERT_EQ(places_in(again), places_in(parsed));
  }
}

TEST_F(RuleCache, KeepsNoFileWithAFault) {
  const std::string path = write_rules("version: 1\nrules: [{id: a, when: {body: {has: x}}}]\n");
  for (int load = 0; load < 2; ++load) EXPECT_THROW(load_rules(Strings{path}), Error);
}

TEST_F(RuleCache, KeepsNothingOfAFileThatHasShrunk) {
  const std::string path = write_rules("version: 1\nrules: []\n");
  load_rules(Strings{path});
  ASSERT_FALSE(std::filesystem::is_empty(home_.path("cache/riddle")));
  load_rules(Strings{home_.write("rules.yaml", "version: 1\nrules: []\n")});
  EXPECT_TRUE(std::filesystem::is_empty(home_.path("cache/riddle")));
}

TEST_F(RuleCache, SeesAChangeToAList) {
  const std::string path =
      write_rules("version: 1\nrules: [{id: a, when: {body: {has: {file: words}}}, then: spam}]\n");
  for (const std::string word : {"old", "new"}) {
    home_.write("words", word);
    const RuleSet set = load_rules(Strings{path}).front();
    EXPECT_EQ(conditions_in(set.rules.at(0).when).at(0)->operands(), Strings{word});
  }
}

}  // namespace
}  // namespace riddle
