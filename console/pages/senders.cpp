#include <algorithm>

#include "base/strings.h"
#include "console/pages/pages.h"
#include "rules/file/sender_list_loader.h"
#include "store/journal/format.h"

namespace riddle::web {

Response senders_page(Visit& visit) {
  std::vector<SenderEntry> entries = read_sender_entries(ConsolePaths(visit.settings.state));
  const std::string wanted = search_key(trim(visit.form["q"]));
  std::erase_if(entries, [&](const SenderEntry& entry) {
    return !contains(search_key(entry.owner), wanted) &&
           !contains(search_key(entry.sender), wanted);
  });
  const Paging paging("/senders", visit.form, entries.size());
  View view = {{"q", verbatim(visit.form["q"])},
               {"paging", paging.view},
               {"has_entries", !entries.empty()},
               {"admins_folder", visit.settings.sender_lists}};
  for (const SenderEntry& entry : std::span(entries).subspan(paging.first, paging.count)) {
    view["entries"].push_back(
        {{"owner", entry.owner},
         {"sender", entry.sender},
         {"allows", entry.list == kAllowList},
         {"can_remove",
          may_make(visit.session->account, {.kind = "list", .steps = {{list_target(entry)}}})}});
  }
  return visit.page("senders", "Senders", view);
}

Response list_sender(Visit& visit) {
  const std::string& list = visit.form["list"];
  if (list != kAllowList && list != kBlockList && !list.empty())
    throw HttpError(400, "A list is allow or block.");
  const SenderEntry entry{plain_list_name(visit.form["owner"]),
                          plain_list_name(visit.form["sender"]), list};
  const std::string summary =
      list.empty() ? fmt::format("Took {} off the lists of {}", entry.sender, entry.owner)
                   : fmt::format("{} {} for {}", list == kAllowList ? "Allowed" : "Blocked",
                                 entry.sender, entry.owner);
  const std::int64_t change = visit.changer().list(summary, {&entry, 1});
  visit.tell(change == 0 ? "That was so already." : summary, change);
  return visit.back();
}

}  // namespace riddle::web
