#include "console/pages/routes.h"

#include <algorithm>

#include "base/strings.h"
#include "console/http/files.h"
#include "console/pages/pages.h"
#include "console/views/wording.h"
#include "store/console/secrets.h"

namespace riddle::web {
namespace {

constexpr std::size_t kStrangersBodyBytes = 16 << 10;

Response asset(Visit& visit) {
  const std::string& name = visit.path_values.front();
  const auto found = built_in_files().find("assets/" + name);
  if (found == built_in_files().end()) throw HttpError(404, "There is no such file.");
  const char* type = name.ends_with(".css")  ? "text/css; charset=utf-8"
                     : name.ends_with(".js") ? "text/javascript; charset=utf-8"
                                             : "image/svg+xml";
  return {200,
          std::string(found->second),
          {{"Content-Type", type}, {"Cache-Control", "max-age=86400"}}};
}

using enum Access;

// clang-format off
constexpr auto kRoutes = std::to_array<Route>({
  {"GET",  "/assets/*",                 anyone,    asset},
  {"GET",  "/sign-in",                  anyone,    sign_in_page},
  {"POST", "/sign-in",                  anyone,    sign_in},
  {"POST", "/sign-out",                 help_desk, sign_out},
  {"GET",  "/account",                  help_desk, account_page},
  {"POST", "/account/password",         help_desk, change_password},
  {"GET",  "/",                         help_desk, overview_page,       "overview"},
  {"POST", "/checks",                   help_desk, run_checks,          "overview"},
  {"GET",  "/messages",                 help_desk, messages_page,       "messages"},
  {"POST", "/messages/release",         help_desk, release_messages,    "messages"},
  {"POST", "/messages/mark",            help_desk, mark_messages,       "messages"},
  {"POST", "/messages/list",            help_desk, list_their_senders,  "messages"},
  {"GET",  "/messages/*",               help_desk, message_page,        "messages"},
  {"GET",  "/messages/*/source",        help_desk, download_message,    "messages"},
  {"GET",  "/messages/*/attachments/*", help_desk, download_attachment, "messages"},
  {"GET",  "/senders",                  help_desk, senders_page,        "senders"},
  {"POST", "/senders",                  help_desk, list_sender,         "senders"},
  {"GET",  "/rules",                    help_desk, rules_page,          "rules"},
  {"GET",  "/rules/*",                  help_desk, rule_page,           "rules"},
  {"POST", "/rules/*/measure",          admin,     measure_rule,        "rules"},
  {"POST", "/rules/*/veto",             admin,     veto_rule,           "rules"},
  {"GET",  "/editor",                   admin,     editor_page,         "rules"},
  {"POST", "/editor/check",             admin,     check_draft,         "rules"},
  {"POST", "/editor/test",              admin,     test_draft,          "rules"},
  {"POST", "/editor/save",              admin,     save_draft,          "rules"},
  {"POST", "/editor/remove",            admin,     remove_rule,         "rules"},
  {"POST", "/editor/suggest",           admin,     suggest_draft,       "rules"},
  {"GET",  "/try",                      help_desk, try_page,            "try"},
  {"POST", "/try",                      help_desk, try_message,         "try", (kMaxMessageMegabytes << 10) + 16},
  {"GET",  "/learning",                 help_desk, learning_page,       "learning"},
  {"GET",  "/learning/report",          help_desk, report_page,         "learning"},
  {"GET",  "/learning/generations/*",   help_desk, generation_page,     "learning"},
  {"POST", "/learning/retrain",         admin,     retrain,             "learning"},
  {"POST", "/learning/rollback",        admin,     roll_back,           "learning"},
  {"POST", "/learning/lift",            admin,     lift_rollback,       "learning"},
  {"GET",  "/changes",                  help_desk, changes_page,        "changes"},
  {"POST", "/changes/*/undo",           help_desk, undo_change,         "changes"},
});
// clang-format on

// Null if there is none.
const Route* find_route(const Request& request, std::vector<std::string>& values) {
  const std::vector<std::string_view> asked = split(request.path(), '/');
  const auto fits = [&](std::string_view pattern, std::string_view part) {
    if (pattern == "*") values.push_back(percent_decode(part));
    return pattern == "*" ? !part.empty() : pattern == part;
  };
  for (const Route& route : kRoutes) {
    values.clear();
    if (route.method == request.method && std::ranges::equal(split(route.path, '/'), asked, fits))
      return &route;
  }
  return nullptr;
}

// A change to the account ends its sessions.
std::optional<Session> session_of(Visit& visit) {
  Sessions& sessions = visit.console.sessions;
  const Sessions::Minutes idle(visit.settings.console->idle_minutes);
  std::optional<Session> session = sessions.resume(visit.request, idle);
  if (!session || find_account(visit.database(), session->account.name) == session->account)
    return session;
  sessions.end(*session);
  return std::nullopt;
}

Response turn_away(Visit& visit) {
  const bool is_get = visit.request.method == "GET";
  if (is_get && read_accounts(visit.database()).empty()) return sign_in_page(visit);
  const std::string& target = visit.request.target;
  return redirect(address(
      "/sign-in", is_get ? Form{{{"next", target == "/" ? "" : target}}} : Form{{{"ended", "1"}}}));
}

Response pass_checks_and_answer(Visit& visit, Request& request) {
  if (!is_own_host(request, *visit.settings.console)) {
    throw HttpError(421,
                    "The console does not answer to this host name. If it should, add the "
                    "name under console.hosts in the settings.");
  }
  const bool is_get = request.method == "GET";
  if (!is_get && is_from_another_site(request))
    throw HttpError(403, "This request came from another site, so nothing was done.");
  const Route* route = find_route(request, visit.path_values);
  if (route == nullptr || route->access != anyone) {
    visit.session = session_of(visit);
    if (!visit.session) return turn_away(visit);
  }
  if (route == nullptr) throw HttpError(404, "There is no such page.");
  visit.section = route->section;
  if (route->access == admin && !visit.is_admin())
    throw HttpError(403, "Only an admin can change rules and learning. Ask one to do this.");
  if (request.is_too_large) {
    const std::size_t limit = body_limit(visit.console, request) >> 10;
    throw HttpError(413,
                    fmt::format("This is larger than the limit of {} {}.",
                                limit < 1024 ? limit : limit >> 10, limit < 1024 ? "KB" : "MB"));
  }
  try {
    visit.form = is_get
                     ? parse_query(request.query())
                     : parse_form(request.header("content-type"), std::exchange(request.body, {}));
  } catch (const Error& error) {
    throw HttpError(400, error.what());
  }
  if (!is_get && visit.session && !is_same_secret(visit.form["token"], visit.session->form_token))
    throw HttpError(403, "This form is from an earlier session. Go back, reload, and try again.");
  return route->answer(visit);
}

Response failure_page(Visit& visit, unsigned status, const std::string& cause) {
  const char* title = status == 404   ? "Nothing here"
                      : status == 403 ? "Not allowed"
                      : status < 500  ? "That cannot be done"
                                      : "Something is wrong";
  View view = {{"is_servers_fault", status >= 500}};
  for (const std::string_view line : split(cause, '\n'))
    view["causes"].push_back(as_sentence(line));
  return visit.page("failure", title, view, status);
}

}  // namespace

std::span<const Route> routes() { return kRoutes; }

std::size_t body_limit(Console& console, const Request& request) {
  std::vector<std::string> values;
  const Route* route = find_route(request, values);
  return route != nullptr && route->access != anyone && console.sessions.knows(request)
             ? route->max_body_kilobytes << 10
             : kStrangersBodyBytes;
}

Response respond(Console& console, Request& request) {
  Visit visit(console, request);
  try {
    return pass_checks_and_answer(visit, request);
  } catch (const HttpError& error) {
    return failure_page(visit, error.status, error.what());
  } catch (const Error& error) {
    // A stranger is not told of the machine's files.
    if (!visit.session) throw;
    if (request.method == "GET") return failure_page(visit, 500, error.what());
    visit.tell_error(error.what());
    return visit.back();
  }
}

}  // namespace riddle::web
