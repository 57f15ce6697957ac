// The options of `learn` that say how to learn.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "learner/training.h"

namespace riddle {

class LearnOptions {
 public:
  void declare(Arguments& arguments);

  /// These throw UsageError.
  TrainingSetup setup(std::span<const std::string> labels, unsigned threads) const;
  /// A setup for each algorithm, with those of the options that it takes.
  std::vector<TrainingSetup> all_setups(std::span<const std::string> labels,
                                        unsigned threads) const;

  const Exclusions& exclusions() const { return exclusions_; }
  /// The options that shape the rules, as they could be typed again.
  std::string command_line(const TrainingSetup& setup) const;

 private:
  void declare_exclusions(Arguments& arguments);
  TrainingSetup setup_for(const Algorithm& algorithm,
                          const std::map<std::string, std::string>& chosen,
                          std::span<const std::string> labels, unsigned threads) const;

  const Algorithm* algorithm_ = nullptr;
  std::size_t seed_ = 1;
  std::map<std::string, std::string> chosen_;
  std::vector<std::string> costs_;
  Exclusions exclusions_;
};

}  // namespace riddle
