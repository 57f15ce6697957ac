// Address lists, as in From and To.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// Both parts are still undecoded, and either may be empty.
struct Address {
  std::string name;
  std::string address;

  bool operator==(const Address&) const = default;
};

/// The mailboxes in an unfolded header value, groups flattened. Linear, and without recursion.
std::vector<Address> parse_addresses(std::string_view value);

/// What follows the last `@`, or nothing.
std::string_view domain_of(std::string_view address);

}  // namespace riddle
