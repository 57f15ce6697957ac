// What of SpamAssassin's configuration belongs in riddle's settings.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mail/field.h"
#include "rules/import/spamassassin/cf_reader.h"

namespace riddle {

/// `192.168.0.0/16` for `192.168/16` or `192.168.`; any other text as it is.
std::string block_meant(const std::string& text);

struct ImportedDnsList {
  std::string zone;
  FieldKind of;
  /// Empty for any answer.
  std::vector<std::string> answers;

  bool operator==(const ImportedDnsList&) const = default;
};

class CfSettings {
 public:
  /// Whether the line is a setting that riddle has. Throws Error if it cannot be carried over.
  bool take(const CfLine& line);
  /// Returns the name by which `listed` knows it. Throws Error if there is no room.
  std::string add_dns_list(const std::string& rule, const ImportedDnsList& list);
  void verify(FieldKind result) { verified_.insert(result); }

  std::string to_yaml() const;

 private:
  void add_networks(std::string_view value);

  std::optional<double> required_score_;
  std::string subject_prefix_;
  std::vector<std::string> own_networks_;
  std::set<FieldKind> verified_;
  std::vector<std::pair<std::string, ImportedDnsList>> dns_lists_;
};

}  // namespace riddle
