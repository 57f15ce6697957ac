#include "console/pages/visit.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/strings.h"
#include "console/http/files.h"
#include "console/views/wording.h"
#include "store/console/database.h"
#include "store/journal/format.h"

namespace riddle::web {
namespace {

constexpr std::size_t kRowsOfPage = 50;

View navigation(std::string_view section) {
  View links = View::array();
  for (const char* name :
       {"Overview", "Messages", "Senders", "Rules", "Try", "Learning", "Changes"}) {
    const std::string key = lower(name);
    links.push_back({{"name", name},
                     {"key", key},
                     {"link", links.empty() ? "/" : "/" + key},
                     {"is_current", key == section}});
  }
  return links;
}

// Browsers keep assets for long, so their addresses change with them.
std::string version_of_assets() {
  std::uint64_t hash = 0;
  for (const auto& [name, text] : built_in_files()) hash = hash_of(hash, hash_of(text));
  return fmt::format("{:x}", hash);
}

}  // namespace

Database& Visit::database() {
  if (!database_) database_ = open_console_database(settings);
  return *database_;
}

Database Visit::journal() const {
  if (!settings.journal) {
    throw HttpError(404, fmt::format("There is no journal, so no mail is kept. To turn it on, {}.",
                                     kWayToJournal));
  }
  return open_journal(settings);
}

Response Visit::page(std::string_view name, const std::string& title, View view, unsigned status) {
  static const std::string kVersion = version_of_assets();
  view.update({{"title", title},
               {"version", kVersion},
               {"here", request.method == "GET" ? request.target : local_address(form["back"])},
               {"is_admin", is_admin()}});
  if (!session) return {status, render_page(name, view)};
  view.update(
      {{"account", session->account.name},
       {"role", is_admin() ? "Admin" : "Help desk"},
       {"token", session->form_token},
       {"navigation", navigation(section)},
       {"site_fault", snapshot->faults.empty() ? "" : to_string(snapshot->faults.front())}});
  // A script asks for parts of a page, and would not show them.
  if (request.header("x-requested-with").empty()) {
    for (const auto& [text, is_error, change] : console.sessions.take_notices(*session)) {
      view["notices"].push_back({{"text", text},
                                 {"is_error", is_error},
                                 {"change", change == 0 ? View() : View(change)}});
    }
  }
  return {status, render_page(name, view)};
}

void Visit::tell(const std::string& text, std::int64_t change) {
  console.sessions.add_notice(*session, {as_sentence(text), false, change});
}

void Visit::tell_error(const std::string& text) {
  console.sessions.add_notice(*session, {as_sentence(join(split(text, '\n'), " ")), true});
}

Response Visit::back() const { return redirect(local_address(form["back"])); }

std::string local_address(std::string_view path) {
  constexpr std::size_t kMaxBytes = 4096;
  const bool is_local = path.starts_with('/') && !path.starts_with("//") && !contains(path, "\\") &&
                        path.size() < kMaxBytes && std::ranges::all_of(path, is_graphic);
  return std::string(is_local ? path : "/");
}

std::optional<std::size_t> whole_number(std::string_view text) {
  return parse_integer<std::uint32_t>(text);
}

Paging::Paging(std::string_view path, const Form& form, std::size_t rows) {
  const std::size_t pages = std::max<std::size_t>(1, (rows + kRowsOfPage - 1) / kRowsOfPage);
  const std::size_t page =
      std::clamp<std::size_t>(whole_number(form["page"]).value_or(1), 1, pages);
  const auto link = [&](std::size_t other) {
    return other < 1 || other > pages ? ""
                                      : address(path, form.with("page", std::to_string(other)));
  };
  first = (page - 1) * kRowsOfPage;
  count = std::min(kRowsOfPage, rows - first);
  if (pages == 1) return;
  view = {{"previous", link(page - 1)},
          {"next", link(page + 1)},
          {"place", fmt::format("{} to {} of {}", grouped(first + 1), grouped(first + count),
                                grouped(rows))}};
}

}  // namespace riddle::web
