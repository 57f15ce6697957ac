#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace riddle {
namespace {

// Runs `body` on `threads` threads, the caller's among them. `on_failure` tells the others to stop.
void run_on_threads(std::size_t threads, const std::function<void()>& body,
                    const std::function<void()>& on_failure) {
  std::exception_ptr failure;
  std::once_flag first;
  const auto guarded = [&] {
    try {
      body();
    } catch (...) {
      std::call_once(first, [&] { failure = std::current_exception(); });
      on_failure();
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < threads; ++i) others.emplace_back(guarded);
    guarded();
  }
  if (failure) std::rethrow_exception(failure);
}

// Holds finished jobs until their turn. Whichever thread finishes the next one delivers.
class DeliveryQueue {
 public:
  explicit DeliveryQueue(std::size_t capacity) : capacity_(capacity) {}

  /// Waits until job `number` may start. False if the run has failed.
  bool admit(std::size_t number) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return aborted_ || number < next_ + capacity_; });
    return !aborted_;
  }

  void finish(std::size_t number, Delivery delivery) {
    std::unique_lock lock(mutex_);
    waiting_.emplace(number, std::move(delivery));
    while (auto due = waiting_.extract(next_)) {
      lock.unlock();
      due.mapped()();
      due = {};
      lock.lock();
      ++next_;
      advanced_.notify_all();
    }
  }

  void abort() {
    const std::scoped_lock lock(mutex_);
    aborted_ = true;
    advanced_.notify_all();
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<std::size_t, Delivery> waiting_;
  std::size_t next_ = 0;
  bool aborted_ = false;
};

}  // namespace

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto body = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  run_on_threads(std::min<std::size_t>(threads, count), body, [&] { next = count; });
}

void run_in_order(unsigned threads, const std::function<Job()>& next_job) {
  DeliveryQueue queue(std::size_t{4} * threads);
  std::mutex taking;
  std::size_t taken = 0;
  const auto body = [&] {
    while (true) {
      std::unique_lock lock(taking);
      const std::size_t number = taken;
      const Job job = queue.admit(number) ? next_job() : nullptr;
      if (!job) return;
      ++taken;
      lock.unlock();
      queue.finish(number, job());
    }
  };
  run_on_threads(threads, body, [&] { queue.abort(); });
}

}  // namespace riddle
