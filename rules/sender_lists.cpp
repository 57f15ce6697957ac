#include "rules/sender_lists.h"

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "rules/operand.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

// An address is narrower than any domain, and otherwise the longer domain is the narrower.
auto narrowness(std::string_view name) {
  const bool is_plain = !has_wildcard(name);
  const bool is_address = contains(name, "@");
  const std::string_view domain = is_address ? domain_around(name) : name;
  return std::tuple(is_plain && is_address, domain.size(), is_address);
}

std::optional<ListedSender> narrowest_entry(const OwnedLists& lists, const Senders& senders,
                                            bool only_verified) {
  const auto rank = [](const ListedSender& one) {
    return std::pair(narrowness(one.entry.name), !one.list->allows);
  };
  std::optional<ListedSender> best;
  for (const SenderList& list : lists) {
    for (const std::string_view address :
         list.allows ? senders.believed(only_verified) : senders.claimed()) {
      std::optional<SenderList::Entry> entry = list.find(address);
      if (!entry) continue;
      ListedSender found{&list, std::move(*entry)};
      if (!best || rank(found) > rank(*best)) best = std::move(found);
    }
  }
  return best;
}

}  // namespace

SenderList::SenderList(std::string its_path, bool is_allow_list, std::vector<Entry> entries)
    : path(std::move(its_path)), allows(is_allow_list) {
  hashes_.reserve(entries.size());
  for (Entry& entry : entries) {
    if (has_wildcard(entry.name)) {
      wildcards_.push_back(std::move(entry));
    } else {
      hashes_.emplace_back(hash_of(entry.name), entry.line);
    }
  }
  std::ranges::sort(hashes_);
}

std::optional<SenderList::Entry> SenderList::find_plain(std::string_view name) const {
  const std::uint64_t hash = hash_of(name);
  const auto at = std::ranges::lower_bound(hashes_, std::pair(hash, 0U));
  if (at == hashes_.end() || at->first != hash) return std::nullopt;
  return Entry{std::string(name), at->second};
}

std::optional<SenderList::Entry> SenderList::find(std::string_view address) const {
  if (!contains(address, "@")) return std::nullopt;
  std::optional<Entry> best = find_plain(address);
  for_each_parent_domain(address, [&](std::string_view domain) {
    if (!best) best = find_plain(domain);
  });
  for (const Entry& entry : wildcards_) {
    if (!fits_wildcards(entry.name, address)) continue;
    if (!best || narrowness(entry.name) > narrowness(best->name)) best = entry;
  }
  return best;
}

std::string place_of(const ListedSender& listed) {
  return listed.list->path + ":" + std::to_string(listed.entry.line);
}

Listing look_up(const RecipientLists& lists, const Senders& senders, bool has_all_headers) {
  const bool knows_whom_to_believe = has_all_headers && !senders.awaits_results;
  for (const OwnedLists* owned : lists.owners) {
    if (!knows_whom_to_believe && std::ranges::any_of(*owned, &SenderList::allows)) return {false};
    // From could only add to a block of the envelope sender.
    if (auto found = narrowest_entry(*owned, senders, lists.allow_only_verified))
      return {true, std::move(found)};
  }
  return {has_all_headers || lists.owners.empty()};
}

void SenderLists::add(const std::string& owner, SenderList list) {
  by_owner_[owner].push_back(std::move(list));
  ++size_;
}

}  // namespace riddle
