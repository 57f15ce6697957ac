#include <unistd.h>

#include <algorithm>

#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "store/console/accounts.h"
#include "store/console/database.h"
#include "store/console/secrets.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

constexpr auto kAccountVerbs =
    std::to_array<std::string_view>({"add", "password", "role", "remove", "list"});

class AccountCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add({"WHAT", "WHAT", "add, password, role, remove or list", true}, false,
                  [this](const std::string& word) {
                    verb_ = word;
                    if (std::ranges::count(kAccountVerbs, word) == 0)
                      fail("unknown word {}{}", in_quotes(word), suggest(word, kAccountVerbs));
                  });
    arguments.text({"NAME", "NAME", "The name to sign in with"}, name_);
    arguments.choice({"--role", "NAME", "admin, or help-desk, which cannot change rules"}, "role",
                     kAccountRoleNames, role_);
    arguments.flag("--password-stdin", "Take the first line of standard input as the password",
                   reads_password_);
    config_.declare(arguments);
    arguments.flag("--json", "Print the result as JSON", json_);
    arguments.examples(
        "  riddle account add alice --role admin    # prints a new password\n"
        "  riddle account password alice            # the same\n"
        "  riddle account role alice --role help-desk\n"
        "  riddle account remove alice\n\n"
        "Any change ends the account's sessions.");
  }

  int run() override {
    const bool sets_role = verb_ == "add" || verb_ == "role";
    const bool sets_password = verb_ == "add" || verb_ == "password";
    if (name_.empty() != (verb_ == "list"))
      throw UsageError(name_.empty() ? "name the account" : "list takes no name");
    if (sets_role != role_.has_value())
      throw UsageError(sets_role ? "give it --role admin or --role help-desk"
                                 : "--role goes with add and role");
    if (reads_password_ && !sets_password)
      throw UsageError("--password-stdin goes with add and password");
    const Settings settings = load_settings(config_.path());
    if (!settings.console) fail_at(settings.path, "there is no console; {}", kWayToConsole);
    act_as_owner(settings.state, settings.process.user);
    Database database = open_console_database(settings);
    if (verb_ == "list") return list(database);

    const std::optional<Account> known = find_account(database, name_);
    if (known && verb_ == "add")
      fail("{0} exists; `riddle account password {0}` gives it a new password", known->name);
    if (!known && verb_ != "add")
      fail("there is no account {}; `riddle account list` names them", in_quotes(name_));
    Account account = known.value_or(Account{lower(name_)});
    account.role = role_.value_or(account.role);
    const std::string made_up = sets_password && !reads_password_ ? random_password() : "";
    if (sets_password)
      account.password_hash = hash_new_password(reads_password_ ? read_password() : made_up);
    (verb_ == "remove" ? remove_account : store_account)(database, account);
    tell_of(account, made_up);
    return kSuccess;
  }

 private:
  static std::string read_password() {
    const std::string input = read_all(STDIN_FILENO, "stdin", 1);
    return input.substr(0, input.find_first_of("\r\n"));
  }

  void tell_of(const Account& account, const std::string& password) const {
    Json json = {{"name", account.name}, {"role", to_string(account.role)}};
    std::string text = verb_ == "remove" ? fmt::format("Removed {}.\n", account.name)
                                         : fmt::format("{} has the role {}.\n", account.name,
                                                       to_string(account.role));
    if (!password.empty()) {
      json["password"] = password;
      text += fmt::format("Password: {}\n", password);
    }
    print(json_ ? json_line(json) : text);
  }

  int list(Database& database) const {
    std::vector<std::vector<std::string>> rows{{"Name", "Role"}};
    for (const Account& account : read_accounts(database)) {
      rows.push_back({printable(account.name), std::string(to_string(account.role))});
      if (json_) tell_of(account, "");
    }
    if (!json_) print(rows.size() == 1 ? "There is no account.\n" : table(rows));
    return kSuccess;
  }

  ConfigOption config_;
  std::string verb_;
  std::string name_;
  std::optional<AccountRole> role_;
  bool reads_password_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_account() { return std::make_unique<AccountCommand>(); }

}  // namespace riddle
