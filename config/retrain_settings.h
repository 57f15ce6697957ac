// The `retrain` section. Only the learner can tell whether its algorithm and options make sense.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"

namespace riddle {

struct RetrainSettings {
  /// Empty if there is no such section.
  std::string output;
  /// Each label with a path.
  std::vector<std::pair<std::string, std::string>> mailboxes;
  bool subfolders = false;
  double min_age_days = 2;
  std::optional<double> max_age_days;
  /// For each label.
  std::size_t max_messages = 20'000;
  double correction_weight = 4;
  /// The folder in which marks wait for the next run.
  std::string spool;
  /// How many generations are kept.
  std::size_t keep = 10;

  /// Empty for the default.
  std::string algorithm;
  /// Named as the options of `learn` are, without the dashes in front.
  std::map<std::string, std::string> options;
  std::vector<std::string> pinned_rules;
  std::vector<std::string> veto_rules;
  /// Where each id of those two stands.
  std::map<std::string, Fault> places_of_ids;
  std::vector<std::string> veto_words;
  std::vector<std::string> ignore_fields;
  std::vector<std::string> own_domains;
  std::vector<std::string> allow_headers;
};

}  // namespace riddle
