#include "daemon/dns/lookups.h"

#include <algorithm>
#include <utility>

namespace riddle {
namespace {

// SPF asks ahead only while it has asked fewer than this, so a record cannot have it ask much in
// vain.
constexpr std::size_t kMaxLookupsAhead = 11;

std::int64_t whole_milliseconds(std::chrono::steady_clock::duration time) {
  return std::chrono::round<std::chrono::milliseconds>(time).count();
}

}  // namespace

void Lookups::start(const Question& question, Scope scope) {
  const std::scoped_lock lock(mutex_);
  std::optional<Scope>& narrowest = look_up(question).scope;
  narrowest = std::min(narrowest.value_or(scope), scope);
}

Lookups::Lookup& Lookups::look_up(const Question& question) {
  const auto [found, is_new] = lookups_.try_emplace(question);
  Lookup& lookup = found->second;
  if (!is_new) return lookup;
  lookup.asked_at = lookup.answered_at = Clock::now();
  lookup.answer =
      resolver_.ask(question, [weak = weak_from_this()](const Question& asked, const auto& answer) {
        if (const auto self = weak.lock()) self->receive(asked, answer);
      });
  return lookup;
}

void Lookups::receive(const Question& question, const std::shared_ptr<const Answer>& answer) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_) return;
  Lookup& lookup = lookups_.at(question);
  lookup.answer = answer;
  lookup.answered_at = Clock::now();
  if (spf_waits_for_ == question) advance_spf();
  if (wake_ && has_answers(awaited_)) std::exchange(wake_, {})();
}

void Lookups::start_spf(SpfRequest request) {
  const std::scoped_lock lock(mutex_);
  spf_request_ = std::move(request);
  spf_began_at_ = Clock::now();
  advance_spf();
}

// The check starts over each time, and gets as far as the answers go.
void Lookups::advance_spf() {
  spf_waits_for_.reset();
  const auto ask = [this](const Question& question) {
    spf_lookups_ += lookups_.contains(question) ? 0 : 1;
    const Answer* answer = look_up(question).answer.get();
    if (answer == nullptr && !spf_waits_for_) spf_waits_for_ = question;
    return answer;
  };
  const auto ask_ahead = [&](const Question& question) {
    return spf_lookups_ < kMaxLookupsAhead ? ask(question) : nullptr;
  };
  if (spf_request_) spf_ = check_spf(*spf_request_, ask, ask_ahead);
  spf_ended_at_ = Clock::now();
}

bool Lookups::has_answers(Scope scope) const {
  if (scope >= Scope::lists_and_spf && spf_waits_for_) return false;
  return std::ranges::all_of(lookups_, [&](const auto& one) {
    return one.second.answer || !one.second.scope || *one.second.scope > scope;
  });
}

bool Lookups::is_answered(Scope scope, const Wake& wake) {
  const std::scoped_lock lock(mutex_);
  const bool is_done = has_answers(scope);
  awaited_ = scope;
  wake_ = is_done ? Wake() : wake;
  return is_done;
}

void Lookups::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
}

const Answer* Lookups::answer_to(const Question& question) const {
  const std::scoped_lock lock(mutex_);
  const auto found = lookups_.find(question);
  return found == lookups_.end() ? nullptr : found->second.answer.get();
}

std::optional<SpfOutcome> Lookups::spf() const {
  const std::scoped_lock lock(mutex_);
  return spf_;
}

std::int64_t Lookups::milliseconds_for(std::span<const Question> questions) const {
  const std::scoped_lock lock(mutex_);
  Clock::duration longest{};
  for (const Question& question : questions) {
    const Lookup& lookup = lookups_.at(question);
    longest =
        std::max(longest, (lookup.answer ? lookup.answered_at : Clock::now()) - lookup.asked_at);
  }
  return whole_milliseconds(longest);
}

std::int64_t Lookups::milliseconds_for_spf() const {
  const std::scoped_lock lock(mutex_);
  if (!spf_request_) return 0;
  return whole_milliseconds((spf_ ? spf_ended_at_ : Clock::now()) - spf_began_at_);
}

}  // namespace riddle
