// The header changes for a message that is delivered.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/decide/loaded_config.h"
#include "daemon/decide/response.h"
#include "daemon/decide/settlement.h"
#include "rules/verdict.h"

namespace riddle {

/// `spam; score=0.93; rules=a,b`, with the ten strongest rules at most.
std::string verdict_header(const Verdict& verdict);

class Tagger {
 public:
  explicit Tagger(const LoadedConfig& config)
      : config_(config), counts_(config.own_headers.size()) {}

  /// Call for each header of the message.
  void note(std::string_view name, std::string_view value);

  /// Removes the verdict headers that the message came with, and any pass.
  void strip(std::vector<Edit>& edits) const;
  /// Removes the headers that pose as the daemon's own results of DNS.
  void strip_results(std::vector<Edit>& edits) const;
  /// If the action tags: adds the spam headers and the label's own, in place of any of the same
  /// name, and its subject prefix. Spam headers that the message came with go in any case.
  void mark(const Judgement& judgement, std::vector<Edit>& edits) const;

 private:
  void remove_all(std::string_view name, std::vector<Edit>& edits) const;
  void prefix_subject(const std::string& pattern, double points, std::vector<Edit>& edits) const;

  const LoadedConfig& config_;
  /// How often each of the config's `own_headers` has been seen.
  std::vector<std::uint32_t> counts_;
  std::uint32_t auth_headers_ = 0;
  /// Which of them claim the daemon's name, from 1.
  std::vector<std::uint32_t> forged_;
  std::optional<std::string> subject_;
};

}  // namespace riddle
