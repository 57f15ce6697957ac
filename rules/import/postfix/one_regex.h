// The tests of a table's entry as one regex. Postfix makes them all on the same header or line,
// and two conditions of a rule could each be met by another.
#pragma once

#include <span>
#include <string>

#include "rules/import/postfix/table.h"

namespace riddle {

/// The text, in lower case, that a header or line must start with to pass the entry's tests.
std::string start_of(const TableEntry& entry);

/// It matches what passes the tests of `entry`, and not those of any of `earlier`.
ForeignRegex one_regex_for(const TableEntry& entry, std::span<const TableEntry* const> earlier);

}  // namespace riddle
