// Why a rule did, or did not, trigger on a message.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mail/field_values.h"
#include "rules/match/truths.h"

namespace riddle {

/// A short stretch of a value in comparable form. It comes from mail and is not printable yet.
struct Excerpt {
  std::string before;
  std::string match;
  std::string after;
};

/// The outcome of a rule's condition, or of a group of them.
struct Finding {
  const Expression* expression = nullptr;
  Truth truth = Truth::unknown;
  /// For a true condition, the text that satisfied it.
  std::optional<Excerpt> evidence;
  /// For a false condition, the first values that the field had instead.
  std::vector<std::string> instead;
  /// For a counted condition, how often it was found.
  std::optional<std::size_t> occurrences;
  /// For an unknown condition, whether that is because a regex reached a limit.
  bool is_undecided = false;
  /// For a rule, or a reference to one, that has expired: its last day.
  std::string expired_after;
  std::vector<Finding> children;
};

/// Truths come from the scan itself, so they cannot differ from its verdict.
class Explainer {
 public:
  /// `truths` and `values` are of the same message. All three must outlive the explainer.
  Explainer(const Matcher& matcher, const Truths& truths, const FieldValues& values)
      : matcher_(matcher), truths_(truths), values_(values) {}

  Finding explain(const Rule& rule);

 private:
  Finding explain(const Matcher::CompiledRule& compiled);
  Finding explain(NodeId id);
  const std::vector<std::string>& comparable_values(const Condition& condition);

  const Matcher& matcher_;
  const Truths& truths_;
  const FieldValues& values_;
  std::map<std::pair<Field, Operator>, std::vector<std::string>> comparable_;
};

}  // namespace riddle
