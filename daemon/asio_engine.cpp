#include "daemon/asio_engine.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <deque>
#include <thread>

#include "daemon/asio.h"
#include "daemon/milter_session.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;
using Stream = asio::posix::stream_descriptor;

// An idle connection holds only the small buffer.
constexpr std::size_t kSmallBuffer = 1 << 11;
constexpr std::size_t kLargeBuffer = 1 << 16;

// Connections past the limit are told so, up to this many; more are closed unanswered.
constexpr std::size_t kMaxTurnedAway = 100;
constexpr std::chrono::seconds kTurnedAwayIdle{5};
constexpr std::chrono::milliseconds kAcceptPause{100};

struct Shared {
  Site& site;
  Log& log;
  bool is_tcp;
  std::atomic<std::size_t> connections = 0;
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::io_context& loop, Descriptor socket, Shared& shared, std::string refusal)
      : shared_(shared),
        idle_limit_(refusal.empty() ? shared.site.policy.get()->settings.limits.idle
                                    : kTurnedAwayIdle),
        session_(shared.site, std::move(refusal)),
        socket_(loop, socket.get()),
        timer_(loop) {
    socket.release();
    ++shared_.connections;
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --shared_.connections; }

  void start() {
    watch_for_silence();
    read();
  }

 private:
  void read() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](ErrorCode error, std::size_t size) {
                              if (!error) self->on_input(size);
                            });
  }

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
  std::chrono::seconds idle_limit_;
  MilterSession session_;
  Stream socket_;
  asio::steady_timer timer_;
  Clock::time_point last_input_ = Clock::now();
  std::string input_ = std::string(kSmallBuffer, '\0');
  std::string output_;
};

}  // namespace

class AsioEngine::Loops {
 public:
  Loops(const Listener& listener, unsigned threads, Site& site, Log& log)
      : shared_{site, log, !listener.address().is_unix()},
        loops_(threads),
        acceptor_(loops_.front().context, ::dup(listener.descriptor())),
        pause_(loops_.front().context) {
    acceptor_.non_blocking(true);
    wait_for_client();
    for (Loop& loop : loops_) loop.thread = std::thread([this, &loop] { run(loop.context); });
  }

  ~Loops() {
    for (Loop& loop : loops_) loop.context.stop();
    for (Loop& loop : loops_) loop.thread.join();
  }

 private:
  struct Loop {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> keep{context.get_executor()};
    // Made at once, so that the loop has its own descriptors before they can run out.
    asio::steady_timer reactor{context};
    std::thread thread;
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

  void wait_for_client() {
    acceptor_.async_wait(Stream::wait_read, [this](ErrorCode error) {
      if (!error) accept();
    });
  }

  void accept() {
    Descriptor socket(::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC));
    if (socket.get() >= 0 || errno == EAGAIN || errno == ECONNABORTED || errno == EINTR) {
      wait_for_client();
      if (socket.get() >= 0) admit(std::move(socket));
      return;
    }
    // Out of descriptors: the client stays in the backlog, so trying again at once would spin.
    const std::string reason = std::generic_category().message(errno);
    complain("cannot accept connections: " + reason);
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](ErrorCode error) {
      if (!error) accept();
    });
  }

  void admit(Descriptor socket) {
    const std::size_t limit = shared_.site.policy.get()->settings.limits.connections;
    std::string refusal;
    if (shared_.connections >= limit) {
      refusal = fmt::format("The mail filter is at its limit of {} connections", limit);
      complain(refusal);
      if (shared_.connections >= limit + kMaxTurnedAway) return;
    }
    asio::io_context& loop = loops_[next_loop_++ % loops_.size()].context;
    auto connection =
        std::make_shared<Connection>(loop, std::move(socket), shared_, std::move(refusal));
    asio::post(loop, [connection = std::move(connection)] { connection->start(); });
  }

  void complain(const std::string& text) {
    if (Clock::now() < quiet_until_) return;
    quiet_until_ = Clock::now() + std::chrono::seconds(10);
    shared_.log.note(Log::Level::error, text);
  }

  Shared shared_;
  std::deque<Loop> loops_;
  Stream acceptor_;
  asio::steady_timer pause_;
  std::size_t next_loop_ = 0;
  Clock::time_point quiet_until_;
};

AsioEngine::AsioEngine(const Listener& listener, unsigned threads, Site& site, Log& log)
    : loops_(std::make_unique<Loops>(listener, threads, site, log)) {}

AsioEngine::~AsioEngine() = default;

}  // namespace riddle
