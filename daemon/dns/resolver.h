// Answers questions from its cache, or on a thread of its own. Nobody waits for it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "base/files.h"
#include "config/dns_settings.h"
#include "daemon/dns/answer_cache.h"

namespace riddle {

/// Safe to use from any thread.
class Resolver {
 public:
  /// Is called on the resolver's thread.
  using Receiver = std::function<void(const Question&, const std::shared_ptr<const Answer>&)>;

  Resolver() = default;
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver() { stop(); }

  /// Call before `ask`. Settings count if their `version`, from 1, is the highest so far; then the
  /// system's resolvers are read again too. The first call starts the thread.
  void configure(const DnsSettings& settings, std::uint64_t version);

  /// The answer, if that is known. Otherwise it goes to `receiver`, which may be empty. All who ask
  /// the same meanwhile share one query.
  std::shared_ptr<const Answer> ask(const Question& question, Receiver receiver);

  /// No receiver is called after this.
  void stop();

 private:
  static constexpr std::size_t kCacheBytes = 32 << 20;

  void run();
  void deliver(const Question& question, Answer answer);
  void signal() const;

  std::mutex mutex_;
  DnsSettings settings_;
  std::uint64_t version_ = 0;
  bool is_stopped_ = false;
  AnswerCache cache_{kCacheBytes};
  std::map<Question, std::vector<Receiver>> open_;
  std::vector<Question> unsent_;
  Descriptor event_;
  std::thread thread_;
};

}  // namespace riddle
