#include "base/interruption.h"

#include <utility>

namespace riddle {
namespace {

thread_local Interruptible* interruptible_job = nullptr;

}  // namespace

Interruptible::Interruptible(std::function<bool()> must_stop) : must_stop_(std::move(must_stop)) {
  interruptible_job = this;
}

Interruptible::~Interruptible() { interruptible_job = nullptr; }

bool Interruptible::is_on() { return interruptible_job != nullptr; }

void Interruptible::check() {
  if (!is_on()) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - interruptible_job->last_check_ < kInterval) return;
  interruptible_job->last_check_ = now;
  if (interruptible_job->must_stop_()) throw Interrupted();
}

}  // namespace riddle
