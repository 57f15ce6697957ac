#include "daemon/dns/resolver.h"

#include <sys/eventfd.h>

#include <optional>
#include <utility>

#include "base/error.h"
#include "daemon/dns/channel.h"

namespace riddle {
namespace {

// Well below the 65,536 ids that queries can have.
constexpr std::size_t kMaxOpenQueries = 20'000;

}  // namespace

void Resolver::configure(const DnsSettings& settings, std::uint64_t version) {
  const std::scoped_lock lock(mutex_);
  if (version <= version_ || is_stopped_) return;
  if (!thread_.joinable()) {
    event_ = Descriptor(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (event_.get() < 0) fail("the resolver cannot start: there are too many open files");
    thread_ = std::thread([this] { run(); });
  }
  // A list may answer one resolver, and refuse another.
  if (settings.servers != settings_.servers) cache_ = AnswerCache(kCacheBytes);
  settings_ = settings;
  version_ = version;
  signal();
}

std::shared_ptr<const Answer> Resolver::ask(const Question& question, Receiver receiver) {
  if (!can_be_asked(question.name)) return std::make_shared<Answer>();
  const std::scoped_lock lock(mutex_);
  if (auto known = cache_.find(question, AnswerCache::Clock::now())) return known;
  if (open_.size() >= kMaxOpenQueries && !open_.contains(question))
    return std::make_shared<Answer>(Answer{.failure = "too many look-ups are open"});
  const auto [query, is_new] = open_.try_emplace(question);
  if (receiver) query->second.push_back(std::move(receiver));
  if (is_new) {
    if (unsent_.empty()) signal();
    unsent_.push_back(question);
  }
  return nullptr;
}

void Resolver::stop() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
    if (!thread_.joinable()) return;
    signal();
  }
  thread_.join();
}

void Resolver::signal() const { ::eventfd_write(event_.get(), 1); }

void Resolver::run() {
  std::optional<Channel> channel;
  std::uint64_t version_in_use = 0;
  while (true) {
    std::unique_lock lock(mutex_);
    if (is_stopped_) return;
    eventfd_t ignored = 0;
    ::eventfd_read(event_.get(), &ignored);
    std::vector<Question> due = std::exchange(unsent_, {});
    std::optional<DnsSettings> changed;
    if (std::exchange(version_in_use, version_) != version_) {
      changed = settings_;
      // What was open on the old channel is asked again.
      due.clear();
      for (const auto& [question, receivers] : open_) due.push_back(question);
    }
    lock.unlock();

    if (changed) {
      channel.emplace(*changed, [this](const Question& question, Answer answer) {
        deliver(question, std::move(answer));
      });
    }
    if (!channel) continue;
    for (const Question& question : due) channel->send(question);
    channel->run_once(event_.get());
  }
}

void Resolver::deliver(const Question& question, Answer answer) {
  const auto shared = std::make_shared<const Answer>(std::move(answer));
  std::unique_lock lock(mutex_);
  cache_.add(question, shared, AnswerCache::Clock::now());
  const auto query = open_.extract(question);
  lock.unlock();
  if (query.empty()) return;
  for (const Receiver& receiver : query.mapped()) receiver(question, shared);
}

}  // namespace riddle
