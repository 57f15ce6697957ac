// One request, with all that a page needs to answer it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "console/http/form.h"
#include "console/http/guards.h"
#include "console/http/sessions.h"
#include "console/http/templates.h"
#include "console/site/changer.h"

namespace riddle::web {

/// Of an upload, and of a copy that is shown.
constexpr std::size_t kMaxMessageMegabytes = 10;

/// Of a back-test, and of `suggest`.
constexpr std::chrono::minutes kTimeForTests{5};

/// What lasts from one request to the next.
struct Console {
  Console(const Settings& settings, std::function<void(const std::string&)> its_log)
      : site(settings), log(std::move(its_log)) {}

  Installation site;
  Sessions sessions;
  SignInLimit sign_in_limit;
  std::function<void(const std::string&)> log;
};

struct Visit {
  Visit(Console& its_console, const Request& its_request)
      : console(its_console), site(console.site), request(its_request) {}

  /// The console's own. It is opened when first asked for.
  Database& database();
  /// Throws HttpError, which says what to do, if there is none.
  Database journal() const;
  Changer changer() { return {site, database(), session->account}; }
  bool is_admin() const { return session && session->account.role == AccountRole::admin; }

  /// From `templates/NAME.html`, with any notices.
  Response page(std::string_view name, const std::string& title, View view = View::object(),
                unsigned status = 200);
  /// For the next page. `change` is one that it offers to undo, or 0.
  void tell(const std::string& text, std::int64_t change = 0);
  void tell_error(const std::string& text);
  /// To the page that the form was on.
  Response back() const;

  Console& console;
  Installation& site;
  const Request& request;
  const std::shared_ptr<const Snapshot> snapshot = site.snapshot();
  const Settings& settings = snapshot->settings;
  /// The query of a GET, or the body of a POST.
  Form form;
  /// What stands for each `*` in the route's path.
  std::vector<std::string> path_values;
  /// Set on every route that is not open to anyone.
  std::optional<Session> session;
  /// The part of the navigation that the page belongs to.
  std::string_view section;

 private:
  std::optional<Database> database_;
};

/// `path` if it is one of this site, and else `/`.
std::string local_address(std::string_view path);

/// Nothing unless `text` is a whole number from 0.
std::optional<std::size_t> whole_number(std::string_view text);

/// The links to the pages before and after that of `form["page"]`, and the rows that it has.
struct Paging {
  Paging(std::string_view path, const Form& form, std::size_t rows);

  std::size_t first;
  std::size_t count;
  /// For `paging.html`.
  View view;
};

}  // namespace riddle::web
