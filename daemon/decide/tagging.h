// The header changes for a message that is delivered.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "daemon/decide/response.h"
#include "rules/verdict.h"

namespace riddle {

/// `spam; score=0.93; rules=a,b`, with the ten strongest rules at most.
std::string verdict_header(const Verdict& verdict);

class Tagger {
 public:
  explicit Tagger(const Settings& settings);

  /// Call for each header of the message.
  void note(std::string_view name, std::string_view value);

  /// Removes the verdict headers that the message came with.
  void strip(std::vector<Edit>& edits) const;
  /// Adds the label's own headers in place of any of the same name, and its subject prefix.
  void mark(const LabelSettings& label, std::vector<Edit>& edits) const;

 private:
  void remove_all(std::string_view name, std::vector<Edit>& edits) const;
  void prefix_subject(const std::string& prefix, std::vector<Edit>& edits) const;

  const Settings& settings_;
  /// How often each header that we may write has been seen, by its name in lower case.
  std::map<std::string, std::uint32_t> counts_;
  std::optional<std::string> subject_;
};

}  // namespace riddle
