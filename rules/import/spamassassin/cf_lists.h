// Welcome and block lists, and the lists of `enlist_addrlist` and `enlist_uri_host`.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/import/spamassassin/cf_reader.h"
#include "rules/import/spamassassin/cf_test.h"

namespace riddle {

/// The rule by which SpamAssassin's own files give points for a list.
struct ListRule {
  std::string_view name;
  std::string_view function;
  double score;
  /// The keywords that feed it, with spaces between them.
  std::string_view keywords;
  std::string_view description;
};

std::span<const ListRule> list_rules();

class CfLists {
 public:
  /// The list that the line is about, or nothing. Notes the entries that are left out. Throws
  /// Error.
  std::optional<std::string> take(const CfLine& line, Imported& imported);
  /// Nothing if the function is not about a list.
  std::optional<CfTest> translate(const EvalCall& call) const;

 private:
  struct Entry {
    std::string pattern;
    /// A relay or a signer.
    std::string proof;
  };
  struct List {
    std::vector<Entry> entries;
    bool lacks_entries = false;
  };

  /// Returns what is wrong with the entries that it leaves out.
  std::vector<std::string> add(const std::string& name, std::string_view value);
  static Expression test_of_list(const std::string& name, const List& list,
                                 std::string_view function);

  /// By keyword, and after it any name in brackets.
  std::map<std::string, List, std::less<>> lists_;
};

}  // namespace riddle
