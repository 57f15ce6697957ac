// The rules of SpamAssassin's files as they stand once all lines are read: later lines win.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/import/spamassassin/cf_lists.h"

namespace riddle {

struct CfRule {
  /// Its keyword is empty if the files only score or describe the rule.
  CfLine definition;
  /// The number of that line among all.
  std::size_t position = 0;
  std::optional<EvalCall> call;
  std::string description;
  /// Without and with network tests, and the same with Bayes.
  std::optional<std::array<double, 4>> scores;
  std::vector<std::string> flags;
  /// The lines with its scores, description and flags.
  std::vector<CfLine> mentions;

  bool is_defined() const { return !definition.keyword.empty(); }
  bool has_flag(std::string_view flag) const;
  /// How often it can hit; nothing if that has no bound.
  std::optional<std::size_t> most_hits() const;
};

class CfRules {
 public:
  /// Whether the line is about a rule. Throws Error.
  bool take(const CfLine& line);
  /// Says that a line feeds a list.
  void note_list(const std::string& keyword, const SourcePlace& place);
  /// After the last line. Adds the rules for the lists that no rule of the files tests.
  void finish();

  const std::map<std::string, CfRule>& all() const { return rules_; }
  /// Whether it, or any rule that it names, is a network test.
  bool needs_network(const std::string& name) const { return network_rules_.contains(name); }
  /// The names of those that are defined, in the order of the files.
  std::vector<std::string> in_order() const;

 private:
  void add_list_rules();
  void find_network_rules();

  std::map<std::string, CfRule> rules_;
  std::size_t lines_ = 0;
  std::set<std::string> network_rules_;
  /// By the name of its rule, where a list begins.
  std::map<std::string_view, std::pair<SourcePlace, std::size_t>> list_starts_;
};

}  // namespace riddle
