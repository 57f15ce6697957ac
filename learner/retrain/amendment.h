// Marks bind even when no candidate is installed: the running rules then get the narrow rules.
#pragma once

#include <span>
#include <string>

#include "learner/retrain/binding.h"
#include "store/generations/history.h"

namespace riddle {

struct Amendment {
  /// Empty if the running rules stay as they are.
  std::string yaml;
  Generation generation;
  MarksKept marks;
};

/// A rollback that holds keeps them as they are. Nothing is written here.
Amendment amend_running_rules(const Settings& settings, const History& history,
                              std::span<const Mark> marks, unsigned threads);

}  // namespace riddle
