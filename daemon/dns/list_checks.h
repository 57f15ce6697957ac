// One message's way through the DNS lists.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/decide/dns_results.h"
#include "daemon/dns/lookups.h"

namespace riddle {

class ListChecks {
 public:
  /// Both must outlive it.
  ListChecks(std::span<const DnsList> lists, Lookups& lookups)
      : lists_(lists), lookups_(lookups), asked_(lists.size()) {}

  bool wants(FieldKind field) const;
  /// Looks the value up in each list that is of its field.
  void add(FieldKind field, std::string_view value);
  /// No more values come of the fields that are complete at `stage`.
  void report(Stage stage, DnsResults& results) const;

 private:
  struct Asked {
    /// What is shown of each question, which itself may hold a key.
    std::vector<std::string> values;
    std::vector<Question> questions;
  };

  bool has_room_for(FieldKind field, const std::string& key, bool is_host);

  std::span<const DnsList> lists_;
  Lookups& lookups_;
  /// By list.
  std::vector<Asked> asked_;
  std::set<Question> questions_;
  /// By field, and by whether they are hosts below a registered domain.
  std::map<std::pair<FieldKind, bool>, std::set<std::string>> keys_;
};

}  // namespace riddle
