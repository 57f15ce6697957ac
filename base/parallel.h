// Work on several threads whose result does not depend on their number.
#pragma once

#include <cstddef>
#include <functional>

namespace riddle {

/// The cores that this process may run on.
unsigned available_cores();

/// Calls `work` for each index below `count`. Rethrows the first exception.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work);

/// The part of a job that must happen one at a time, in order.
using Delivery = std::function<void()>;
/// The part of a job that may run on any thread.
using Job = std::function<Delivery()>;

/// Takes jobs from `next_job` until it returns an empty one, runs them in parallel, and runs their
/// deliveries in the order of the jobs. Only a few jobs are in hand at once. Rethrows the first
/// exception.
void run_in_order(unsigned threads, const std::function<Job()>& next_job);

}  // namespace riddle
