// Writes large copies to files as they stream in, on a thread that no lock on the database holds
// up.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <thread>

#include "base/net/asio.h"
#include "daemon/decide/journal_sink.h"
#include "store/journal/copy_file.h"

namespace riddle {

/// A copy that is too large for the journal.
class NoRoom : public Error {
 public:
  using Error::Error;
};

/// Safe to use from any thread. It must outlive its drafts.
class DraftWriter {
 public:
  DraftWriter();
  ~DraftWriter();

  std::unique_ptr<CopyDraft> open(const Settings& settings);

  /// Waits until a draft from `open` is written. Throws the Error that kept it from that.
  static std::unique_ptr<CopyFile> take_file(CopyDraft& draft);

 private:
  class Draft;
  using Clock = std::chrono::steady_clock;

  std::atomic<std::size_t> unwritten_bytes_ = 0;
  std::atomic<Clock::time_point> last_progress_{};
  asio::io_context loop_{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_{loop_.get_executor()};
  std::thread thread_;
};

}  // namespace riddle
