// Who may sign in to the console. Failures throw Error.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/journal/sqlite.h"

namespace riddle {

enum class AccountRole : std::uint8_t { help_desk, admin };
constexpr auto kAccountRoleNames = std::to_array<std::string_view>({"help-desk", "admin"});

constexpr std::string_view to_string(AccountRole role) {
  return kAccountRoleNames[static_cast<std::size_t>(role)];
}

struct Account {
  /// In lower case.
  std::string name;
  AccountRole role = AccountRole::help_desk;
  std::string password_hash;

  bool operator==(const Account&) const = default;
};

/// By name.
std::vector<Account> read_accounts(Database& database);
/// In any case.
std::optional<Account> find_account(Database& database, std::string_view name);

/// Adds it, or replaces the one of its name. Refuses a name that is not plain.
void store_account(Database& database, const Account& account);
void remove_account(Database& database, const Account& account);

/// Refuses one that is too short or too long.
std::string hash_new_password(std::string_view password);

}  // namespace riddle
