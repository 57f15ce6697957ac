#include "daemon/dns/list_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "daemon/dns/dns_list.h"

namespace riddle {
namespace {

// Hosts are counted apart from registered domains, so that many of one domain crowd out no other.
constexpr std::size_t kMaxKeysOfField = 20;
constexpr std::size_t kMaxListLookups = 150;

bool is_of(const DnsList& list, FieldKind field) { return std::ranges::count(list.of, field) != 0; }

}  // namespace

bool ListChecks::wants(FieldKind field) const {
  return std::ranges::any_of(lists_, [&](const DnsList& list) { return is_of(list, field); });
}

bool ListChecks::has_room_for(FieldKind field, const std::string& key, bool is_host) {
  std::set<std::string>& known = keys_[{field, is_host}];
  return known.size() < kMaxKeysOfField && known.insert(key).second;
}

void ListChecks::add(FieldKind field, std::string_view value) {
  if (!wants(field)) return;
  const std::vector<std::string> keys = list_keys(field, value);
  for (const std::string& key : keys) {
    if (!has_room_for(field, key, key != keys.front())) continue;
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      const Question question = list_question(lists_[i], key);
      if (!is_of(lists_[i], field) ||
          (questions_.size() == kMaxListLookups && !questions_.contains(question)))
        continue;
      questions_.insert(question);
      lookups_.start(question, Lookups::Scope::lists);
      asked_[i].values.emplace_back(field == FieldKind::client_ip ? value : key);
      asked_[i].questions.push_back(question);
    }
  }
}

void ListChecks::report(Stage stage, DnsResults& results) const {
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    const DnsList& list = lists_[i];
    const auto& [values, questions] = asked_[i];
    DnsCheck check{kListCheck, list.name, kIsNotListed};
    bool is_open =
        std::ranges::any_of(list.of, [&](FieldKind field) { return info(field).closes > stage; });
    for (std::size_t k = 0; k < questions.size() && check.result != kIsListed; ++k) {
      const Answer* answer = lookups_.answer_to(questions[k]);
      is_open |= answer == nullptr && stage != Stage::end;
      const ListReply reply = answer == nullptr ? ListReply{kTempError, kNoAnswerInTime}
                                                : read_list_answer(list, *answer);
      if (reply.result == kIsNotListed) continue;
      check.result = reply.result;
      check.detail = fmt::format("{}: {}", values[k], reply.detail);
    }
    const bool hits = check.result == kIsListed;
    if (hits) results.listed.push_back(list.name);
    if (!hits && (is_open || check.result == kTempError))
      results.perhaps_listed.push_back(list.name);
    if (questions.empty() || (is_open && !hits)) continue;
    check.milliseconds = lookups_.milliseconds_for(questions);
    results.checks.push_back(std::move(check));
  }
}

}  // namespace riddle
