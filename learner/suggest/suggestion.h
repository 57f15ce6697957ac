// From a few samples of a wave to rules that cover them and no known ham. Nothing is written here.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "mail/mailbox/mailbox_reader.h"
#include "mail/options.h"
#include "rules/rule.h"

namespace riddle {

struct SuggestOptions {
  ParserOptions parser;
  Expiry expires;
  unsigned threads = 1;
  /// Whether a message of the ham's mailboxes counts. Called on any thread.
  std::function<bool(const std::string& source)> is_ham = [](const std::string&) { return true; };
};

struct Suggestion {
  /// Both are empty if no safe rule exists. `why_none` then says why.
  std::string yaml;
  RuleSet rules;
  std::string why_none;
  /// By the rules as they load from `yaml`.
  std::size_t samples = 0;
  std::vector<std::string> samples_missed;
  std::size_t ham = 0;
  /// Of the samples and of the ham.
  std::vector<ReadReport> readings;
};

/// The ham is read twice. Throws Error.
Suggestion suggest_rules(std::span<const Mailbox> spam, std::span<const Mailbox> ham,
                         const SuggestOptions& options);

}  // namespace riddle
