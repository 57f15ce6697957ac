#include "console/pages/pages.h"
#include "store/console/secrets.h"

namespace riddle::web {
namespace {

// Throws HttpError past the limit on attempts.
std::optional<Account> account_with(Visit& visit, const std::string& name,
                                    const std::string& password) {
  const std::string client = client_of(visit.request);
  visit.console.sign_in_limit.begin_attempt(client, name);
  std::optional<Account> account = find_account(visit.database(), name);
  if (!is_password_of(account ? account->password_hash : "", password)) {
    // What was typed as a name may be a password.
    visit.console.log(fmt::format("wrong password for {} from {}",
                                  account ? account->name : "an unknown account", client));
    return std::nullopt;
  }
  visit.console.sign_in_limit.forgive(client, name);
  return account;
}

Response with_new_session(Visit& visit, const Account& account, const std::string& next) {
  visit.session = visit.console.sessions.begin(account);
  Response response = redirect(local_address(next));
  response.headers["Set-Cookie"] = session_cookie(visit.request, visit.session->id);
  return response;
}

Response sign_in_form(Visit& visit, const std::string& refusal, unsigned status) {
  return visit.page("sign_in", "Sign in",
                    {{"next", local_address(visit.form["next"])},
                     {"name", verbatim(visit.form["name"])},
                     {"has_ended", !visit.form["ended"].empty()},
                     {"refusal", refusal}},
                    status);
}

}  // namespace

Response sign_in_page(Visit& visit) {
  if (read_accounts(visit.database()).empty()) return visit.page("no_account", "Add an account");
  return sign_in_form(visit, "", 200);
}

Response sign_in(Visit& visit) {
  try {
    const auto account = account_with(visit, visit.form["name"], visit.form["password"]);
    if (!account) return sign_in_form(visit, "The name or the password is wrong.", 403);
    visit.console.log(fmt::format("{} signed in from {}", account->name, client_of(visit.request)));
    return with_new_session(visit, *account, visit.form["next"]);
  } catch (const HttpError& limit) {
    return sign_in_form(visit, limit.what(), limit.status);
  }
}

Response sign_out(Visit& visit) {
  visit.console.sessions.end(*visit.session);
  Response response = redirect("/sign-in");
  response.headers["Set-Cookie"] = session_cookie(visit.request, "");
  return response;
}

Response account_page(Visit& visit) { return visit.page("account", "Your account"); }

Response change_password(Visit& visit) {
  if (visit.form["new"] != visit.form["again"]) fail("the two new passwords differ");
  std::optional<Account> account =
      account_with(visit, visit.session->account.name, visit.form["old"]);
  if (!account) fail("the current password is wrong");
  account->password_hash = hash_new_password(visit.form["new"]);
  SqlTransaction transaction(visit.database(), SqlTransaction::Kind::durable_write);
  if (find_account(visit.database(), account->name) != visit.session->account)
    fail("the account has been changed meanwhile");
  store_account(visit.database(), *account);
  visit.changer().note("account", "Changed their own password", {});
  transaction.commit();
  visit.console.log(account->name + " has a new password");
  Response response = with_new_session(visit, *account, "/account");
  visit.tell("Your password is changed, and your other sessions have ended.");
  return response;
}

}  // namespace riddle::web
