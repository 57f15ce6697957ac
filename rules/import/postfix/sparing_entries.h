// The entries of a table that decide nothing, such as DUNNO. Postfix stops at the first entry that
// matches, so a header or line that one of them matches is spared the later ones.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/import/postfix/table.h"

namespace riddle {

/// `from:` for an entry that looks only at From, and so for each header of which a message has one.
/// Empty for any other.
std::string single_header_of(const TableEntry& entry, FieldKind field);

class SparingEntries {
 public:
  explicit SparingEntries(FieldKind field) : field_(field) {}

  FieldKind field() const { return field_; }
  /// `id` is what a rule of its own would be called.
  void add(TableEntry entry, std::string id);
  /// It holds if a value passes the tests of `entry`, and is not spared. May add a rule of 0 points
  /// for it to name. Throws Error.
  Expression test_for(const TableEntry& entry, Imported& imported);

 private:
  struct Sparing {
    TableEntry entry;
    std::string id;
    std::string start;
    std::string header;
    bool is_in_a_rule = false;
  };

  Expression shared_test(const std::string& header, Imported& imported);

  FieldKind field_;
  std::vector<Sparing> entries_;
  /// By header, the rules that have its entries.
  std::map<std::string, std::vector<Expression>> references_;
};

}  // namespace riddle
