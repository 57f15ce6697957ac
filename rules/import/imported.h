// What an import gives: rules, settings, and a note on each line that did not come over as it was.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "rules/rule.h"

namespace riddle {

struct SourcePlace {
  std::string path;
  std::uint32_t line = 0;

  bool operator==(const SourcePlace&) const = default;
};

struct ImportNote {
  enum class Kind : std::uint8_t { left_out, differs };

  Kind kind;
  SourcePlace place;
  /// The rule or the keyword on that line.
  std::string subject;
  std::string reason;
};

struct Imported {
  void leave_out(const SourcePlace& place, std::string subject, std::string reason) {
    notes.push_back({ImportNote::Kind::left_out, place, std::move(subject), std::move(reason)});
  }
  void warn(const SourcePlace& place, std::string subject, std::string reason) {
    notes.push_back({ImportNote::Kind::differs, place, std::move(subject), std::move(reason)});
  }

  RuleSet set;
  /// YAML to paste into the settings; empty if they need nothing.
  std::string settings;
  std::vector<ImportNote> notes;
  /// All that were read, in that order.
  std::vector<std::string> files;
};

}  // namespace riddle
