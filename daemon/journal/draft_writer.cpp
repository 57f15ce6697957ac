#include "daemon/journal/draft_writer.h"

#include <exception>
#include <future>

#include "store/journal/retention.h"

namespace riddle {
namespace {

// Past the first, connections pause, unless the disk is stuck. Past the second, copies are given
// up.
constexpr std::size_t kUnwrittenBeforePause = 4 << 20;
constexpr std::size_t kMaxUnwritten = 64 << 20;
constexpr std::chrono::seconds kDiskStuckAfter{1};

}  // namespace

class DraftWriter::Draft : public CopyDraft {
 public:
  Draft(DraftWriter& writer, const Settings& settings)
      : writer_(writer),
        state_(std::make_shared<State>(
            State{JournalPaths(settings),
                  settings.journal ? room_for_held_mail(*settings.journal) : 0})) {}
  // Removing the file is the disk's work too.
  ~Draft() override {
    asio::post(writer_.loop_, [state = std::move(state_)] {});
  }

  void append(std::string bytes) override {
    is_given_up_ |= writer_.unwritten_bytes_ > kMaxUnwritten;
    if (is_given_up_) return;
    if (writer_.unwritten_bytes_.fetch_add(bytes.size()) == 0)
      writer_.last_progress_ = Clock::now();
    asio::post(writer_.loop_, [&writer = writer_, state = state_, bytes = std::move(bytes)] {
      state->write(bytes);
      writer.last_progress_ = Clock::now();
      writer.unwritten_bytes_ -= bytes.size();
    });
  }

  bool is_behind() const override {
    return !is_given_up_ && writer_.unwritten_bytes_ > kUnwrittenBeforePause &&
           Clock::now() - writer_.last_progress_.load() < kDiskStuckAfter;
  }

  std::unique_ptr<CopyFile> take_file() {
    if (is_given_up_) fail_at(state_->paths.copies(), "the disk is too slow");
    const auto written = std::make_shared<std::promise<void>>();
    asio::post(writer_.loop_, [written] { written->set_value(); });
    written->get_future().wait();
    if (state_->failure) std::rethrow_exception(state_->failure);
    return std::move(state_->file);
  }

 private:
  struct State {
    void write(std::string_view bytes) {
      if (failure) return;
      try {
        if (!file) file = std::make_unique<CopyFile>(paths);
        if (file->size() > room) fail<NoRoom>("a message is too large; raise journal.max_size");
        file->append(bytes);
      } catch (const std::exception&) {
        failure = std::current_exception();
        file.reset();
      }
    }

    JournalPaths paths;
    std::size_t room;
    std::unique_ptr<CopyFile> file;
    std::exception_ptr failure;
  };

  DraftWriter& writer_;
  std::shared_ptr<State> state_;
  bool is_given_up_ = false;
};

DraftWriter::DraftWriter() : thread_([this] { loop_.run(); }) {}

DraftWriter::~DraftWriter() {
  keep_.reset();
  thread_.join();
}

std::unique_ptr<CopyDraft> DraftWriter::open(const Settings& settings) {
  return std::make_unique<Draft>(*this, settings);
}

std::unique_ptr<CopyFile> DraftWriter::take_file(CopyDraft& draft) {
  return dynamic_cast<Draft&>(draft).take_file();
}

}  // namespace riddle
