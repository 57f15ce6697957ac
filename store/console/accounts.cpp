#include "store/console/accounts.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "store/console/secrets.h"

namespace riddle {

std::vector<Account> read_accounts(Database& database) {
  std::vector<Account> accounts;
  for (Rows row = database.query("SELECT name, role, hash FROM accounts ORDER BY name");
       row.next();) {
    const bool is_admin = row.text(1) == to_string(AccountRole::admin);
    accounts.push_back({std::string(row.text(0)),
                        is_admin ? AccountRole::admin : AccountRole::help_desk,
                        std::string(row.text(2))});
  }
  return accounts;
}

std::optional<Account> find_account(Database& database, std::string_view name) {
  const std::vector<Account> accounts = read_accounts(database);
  const auto found = std::ranges::find(accounts, lower(trim(name)), &Account::name);
  return found == accounts.end() ? std::nullopt : std::optional(*found);
}

void store_account(Database& database, const Account& account) {
  constexpr std::size_t kMaxNameBytes = 64;
  const std::string& name = account.name;
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || is_one_of(c, ".-_@"); };
  if (name.empty() || name.size() > kMaxNameBytes || !std::ranges::all_of(name, is_plain)) {
    fail("{} cannot be a name; use up to {} ASCII letters, digits and . - _ @", in_quotes(name),
         kMaxNameBytes);
  }
  database.run("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)", name, to_string(account.role),
               account.password_hash);
}

void remove_account(Database& database, const Account& account) {
  database.run("DELETE FROM accounts WHERE name = ?", account.name);
}

std::string hash_new_password(std::string_view password) {
  constexpr std::size_t kLeast = 12;
  constexpr std::size_t kMost = 256;
  if (utf8_prefix(password) < password.size()) fail("the password is not UTF-8 text");
  if (const std::size_t length = count_characters(password); length < kLeast || length > kMost)
    fail("a password must have {} to {} characters", kLeast, kMost);
  return hash_password(password);
}

}  // namespace riddle
