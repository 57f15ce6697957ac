// Answers, kept for their time to live and in bounded memory.
#pragma once

#include <chrono>
#include <cstddef>
#include <list>
#include <map>
#include <memory>

#include "daemon/dns/question.h"

namespace riddle {

/// For one thread at a time.
class AnswerCache {
 public:
  using Clock = std::chrono::steady_clock;

  /// When it is full, the answers that were used least recently make room.
  explicit AnswerCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// Null if there is none that is still good.
  std::shared_ptr<const Answer> find(const Question& question, Clock::time_point now);
  void add(const Question& question, std::shared_ptr<const Answer> answer, Clock::time_point now);

 private:
  using ByUse = std::list<const Question*>;
  struct Entry {
    std::shared_ptr<const Answer> answer;
    Clock::time_point expiry;
    ByUse::iterator place;
  };
  using Entries = std::map<Question, Entry>;

  void remove(Entries::iterator entry);

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  Entries entries_;
  /// The latest last.
  ByUse by_use_;
};

}  // namespace riddle
