// A YAML file as a tree that knows where each value stands.
//
// yaml-cpp parses; this refuses what it lets through: duplicate keys, quotes that are never
// closed, and aliases that are cyclic or explode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "base/yaml/diagnostics.h"

namespace riddle {

constexpr std::size_t kMaxYamlMegabytes = 16;
constexpr std::size_t kMaxYamlDepth = 64;

struct YamlNode {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  Location where;
  /// As typed: `no`, `007` and `null` are text.
  std::string text;
  bool quoted = false;
  std::vector<const YamlNode*> items;
  std::vector<std::pair<const YamlNode*, const YamlNode*>> entries;

  const YamlNode* find(std::string_view key) const;
  /// Null also for a key with no value, such as a section whose lines are all commented out.
  const YamlNode* find_filled(std::string_view key) const;
};

class YamlDocument {
 public:
  /// `text` is valid UTF-8 with LF line ends.
  YamlDocument(const std::string& text, const std::string& path, Diagnostics& diagnostics);
  YamlDocument(const YamlDocument&) = delete;
  YamlDocument& operator=(const YamlDocument&) = delete;

  /// Null if the text is empty or not YAML, which has then been reported.
  const YamlNode* root() const { return root_; }

 private:
  std::deque<YamlNode> nodes_;
  const YamlNode* root_ = nullptr;
};

}  // namespace riddle
