// The stretches of a text that a rule may quote as phrases.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

using WordRun = std::vector<std::string>;

/// Runs of folded words. They end at each address, link or host name, and at each word that is too
/// long for a rule or not `is_usable`. None is empty.
std::vector<WordRun> word_runs(std::span<const std::string> values,
                               const std::function<bool(std::string_view word)>& is_usable);

}  // namespace riddle
