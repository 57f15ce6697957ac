// The default front end: an event loop to each thread, and a connection on one of them.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <deque>
#include <thread>

#include "base/net/acceptor.h"
#include "daemon/milter/engine.h"
#include "daemon/milter/milter_session.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;

// An idle connection holds only the small buffer.
constexpr std::size_t kSmallBuffer = 1 << 11;
constexpr std::size_t kLargeBuffer = 1 << 14;

// Connections past the limit are told so, up to this many; more are closed unanswered.
constexpr std::size_t kMaxTurnedAway = 100;
constexpr std::chrono::seconds kTurnedAwayIdle{5};

struct Shared {
  Site& site;
  Log& log;
  bool is_tcp;
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, Shared& shared)
      : shared_(shared),
        session_(shared.site),
        idle_limit_(session_.transaction().is_past_limit() ? kTurnedAwayIdle
                                                           : session_.transaction().limits().idle),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        pause_(socket_.get_executor()) {}

  void start() {
    session_.transaction().on_wake([weak = weak_from_this(), loop = socket_.get_executor()] {
      asio::post(loop, [weak] {
        if (const auto self = weak.lock()) self->wake();
      });
    });
    watch_for_silence();
    read();
  }

 private:
  void read() {
    if (session_.must_pause()) return pause();
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](ErrorCode error, std::size_t size) {
                              if (!error) self->on_input(size);
                            });
  }

  void pause() {
    pause_.expires_at(std::exchange(is_woken_, false) ? Clock::now()
                                                      : session_.transaction().end_of_pause());
    pause_.async_wait([self = shared_from_this()](ErrorCode /*woken*/) { self->on_input(0); });
  }

  // It may come during a write, before the pause has begun.
  void wake() { is_woken_ = pause_.cancel() == 0; }

  void on_input(std::size_t size) {
    last_input_ = Clock::now();
    output_.clear();
    bool open = false;
    try {
      open = session_.feed({input_.data(), size}, output_);
    } catch (const std::exception& error) {
      shared_.log.note(Log::Level::warning, fmt::format("closing a connection: {}", error.what()));
    }
    if (!open) return;
    if (size == input_.size()) input_.resize(kLargeBuffer);
    if (output_.empty()) {
      acknowledge_now();
      read();
      return;
    }
    asio::async_write(socket_, asio::buffer(output_),
                      [self = shared_from_this()](ErrorCode error, std::size_t /*size*/) {
                        if (!error) self->read();
                      });
  }

  // An MTA without TCP_NODELAY holds its next packet until this one is acknowledged, which the
  // kernel would put off for 40 ms in the hope of a reply.
  void acknowledge_now() {
    const int on = 1;
    if (shared_.is_tcp)
      ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
  }

  void watch_for_silence() {
    timer_.expires_at(last_input_ + idle_limit_);
    timer_.async_wait([weak = weak_from_this()](ErrorCode error) {
      if (const auto self = weak.lock(); self && !error) self->on_timer();
    });
  }

  void on_timer() {
    if (Clock::now() < last_input_ + idle_limit_) {
      watch_for_silence();
      return;
    }
    shared_.log.note(
        Log::Level::warning,
        fmt::format("closing a connection: idle past the limit of {} s", idle_limit_.count()));
    socket_.close();
  }

  Shared& shared_;
  MilterSession session_;
  std::chrono::seconds idle_limit_;
  Socket socket_;
  asio::steady_timer timer_;
  asio::steady_timer pause_;
  bool is_woken_ = false;
  Clock::time_point last_input_ = Clock::now();
  std::string input_ = std::string(kSmallBuffer, '\0');
  std::string output_;
};

class AsioEngine : public Engine {
 public:
  AsioEngine(const Listener& listener, unsigned threads, Site& site, Log& log)
      : shared_{site, log, !listener.address().is_unix()},
        loops_(threads),
        acceptor_(loops_.front().context, listener,
                  {.next_loop = [this]() -> auto& {
                     return loops_[next_loop_++ % loops_.size()].context;
                   },
                   .admit = [this](Socket socket) { admit(std::move(socket)); },
                   .complain = [&log](std::string_view fault) { log.complain(fault); }}) {
    for (Loop& loop : loops_) loop.thread = std::thread([this, &loop] { run(loop.context); });
  }

  ~AsioEngine() override {
    for (Loop& loop : loops_) loop.context.stop();
    for (Loop& loop : loops_) loop.thread.join();
  }

  // Each look leaves a question with every loop, and a later one sees whether it was answered.
  bool is_alive(std::chrono::milliseconds timeout) override {
    bool alive = true;
    for (Loop& loop : loops_) {
      if (loop.answered.exchange(false)) {
        loop.asked_at = Clock::now();
        asio::post(loop.context, [&loop] { loop.answered = true; });
      } else if (Clock::now() - loop.asked_at > timeout) {
        alive = false;
      }
    }
    return alive;
  }

  void set_accepting(bool accepts) override { acceptor_.set_on(accepts); }

 private:
  struct Loop {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> keep{context.get_executor()};
    // Made at once, so that the loop has its own descriptors before they can run out.
    asio::steady_timer reactor{context};
    std::thread thread;
    std::atomic<bool> answered = true;
    Clock::time_point asked_at;
  };

  // An exception ends the connection whose handler threw it, and no other.
  void run(asio::io_context& context) {
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception& error) {
        shared_.log.note(Log::Level::error, fmt::format("a connection failed: {}", error.what()));
      }
    }
  }

  void admit(Socket socket) {
    const std::size_t limit = shared_.site.config.get()->settings.limits.connections;
    if (shared_.site.connections >= limit + kMaxTurnedAway) {
      shared_.log.complain(fmt::format("closing connections far past the limit of {}", limit));
      return;
    }
    const auto loop = socket.get_executor();
    auto connection = std::make_shared<Connection>(std::move(socket), shared_);
    asio::post(loop, [connection = std::move(connection)] { connection->start(); });
  }

  Shared shared_;
  std::deque<Loop> loops_;
  std::size_t next_loop_ = 0;
  Acceptor acceptor_;
};

}  // namespace

std::unique_ptr<Engine> start_asio_engine(const Listener& listener, unsigned threads, Site& site,
                                          Log& log) {
  return std::make_unique<AsioEngine>(listener, threads, site, log);
}

}  // namespace riddle
