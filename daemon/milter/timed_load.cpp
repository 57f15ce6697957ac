#include "daemon/milter/timed_load.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "base/parallel.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;

}  // namespace

LoadResult run_load(const MilterTarget& target, std::span<const std::string> messages,
                    const LoadBounds& bounds) {
  const Clock::time_point start = Clock::now();
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::mutex mutex;
  LoadResult result;
  std::vector<float> latencies;

  const auto send_on_one_connection = [&] {
    MilterClient client(target);
    for (std::size_t number = next++; number < bounds.messages && !failed; number = next++) {
      const Clock::time_point sent = Clock::now();
      if (sent - start >= bounds.time) return;
      const Action answer =
          client.send(messages[number % messages.size()], fmt::format("LOAD{}", number)).answer;
      const std::chrono::duration<float, std::milli> latency = Clock::now() - sent;
      const std::scoped_lock lock(mutex);
      ++result.answers[answer];
      latencies.push_back(latency.count());
    }
  };
  parallel_for(bounds.connections, static_cast<unsigned>(bounds.connections),
               [&](std::size_t /*index*/) {
                 try {
                   send_on_one_connection();
                 } catch (...) {
                   failed = true;
                   throw;
                 }
               });

  result.messages = latencies.size();
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  if (latencies.empty()) return result;
  std::ranges::sort(latencies);
  result.p50_ms = latencies[latencies.size() / 2];
  result.p99_ms = latencies[latencies.size() * 99 / 100];
  result.max_ms = latencies.back();
  return result;
}

}  // namespace riddle
