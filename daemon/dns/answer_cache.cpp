#include "daemon/dns/answer_cache.h"

namespace riddle {
namespace {

std::size_t bytes_kept_for(const Question& question, const Answer& answer) {
  constexpr std::size_t kPerEntry = 300;
  std::size_t bytes = kPerEntry + question.name.size();
  for (const std::string& record : answer.records) bytes += sizeof(std::string) + record.size();
  return bytes;
}

}  // namespace

std::shared_ptr<const Answer> AnswerCache::find(const Question& question, Clock::time_point now) {
  const auto found = entries_.find(question);
  if (found == entries_.end() || now >= found->second.expiry) return nullptr;
  by_use_.splice(by_use_.end(), by_use_, found->second.place);
  return found->second.answer;
}

void AnswerCache::add(const Question& question, std::shared_ptr<const Answer> answer,
                      Clock::time_point now) {
  if (const auto old = entries_.find(question); old != entries_.end()) remove(old);
  const Clock::time_point expiry = now + answer->time_to_live;
  if (expiry == now) return;
  bytes_ += bytes_kept_for(question, *answer);
  auto& [key, entry] = *entries_.emplace(question, Entry{std::move(answer), expiry}).first;
  entry.place = by_use_.insert(by_use_.end(), &key);
  while (bytes_ > max_bytes_) remove(entries_.find(*by_use_.front()));
}

void AnswerCache::remove(Entries::iterator entry) {
  bytes_ -= bytes_kept_for(entry->first, *entry->second.answer);
  by_use_.erase(entry->second.place);
  entries_.erase(entry);
}

}  // namespace riddle
