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

std::shared_ptr<const Answer> AnswerCache::find(const Question& question,
                                                Clock::time_point now) const {
  const auto found = entries_.find(question);
  return found != entries_.end() && now < found->second.expiry->first ? found->second.answer
                                                                      : nullptr;
}

void AnswerCache::add(const Question& question, std::shared_ptr<const Answer> answer,
                      Clock::time_point now) {
  if (const auto old = entries_.find(question); old != entries_.end()) remove(old);
  const Clock::time_point expiry = now + answer->time_to_live;
  bytes_ += bytes_kept_for(question, *answer);
  auto& [key, entry] = *entries_.emplace(question, Entry{std::move(answer)}).first;
  entry.expiry = expiries_.emplace(expiry, &key);
  while (!expiries_.empty() && (bytes_ > max_bytes_ || expiries_.begin()->first <= now))
    remove(entries_.find(*expiries_.begin()->second));
}

void AnswerCache::remove(Entries::iterator entry) {
  bytes_ -= bytes_kept_for(entry->first, *entry->second.answer);
  expiries_.erase(entry->second.expiry);
  entries_.erase(entry);
}

}  // namespace riddle
