#include "store/fleet/redis.h"

#include <hiredis/hiredis.h>

#include <array>
#include <chrono>
#include <csignal>
#include <span>

#include "base/files.h"
#include "base/strings.h"
#include "base/yaml/yaml.h"
#include "store/fleet/tls.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;
using OwnedReply = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;

constexpr timeval kMaxSilence{2, 0};
constexpr std::chrono::seconds kMaxExchange{20};
constexpr std::size_t kMaxReplyMegabytes = kMaxYamlMegabytes + 1;

std::string text_of(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_INTEGER) return std::to_string(reply.integer);
  return reply.str == nullptr ? "" : std::string(reply.str, reply.len);
}

std::string read_password(const std::string& path) {
  const std::string text = read_text_file(path, 1);
  const std::string_view password = trim(text);
  if (password.empty() || contains(password, "\n")) {
    fail_at(path, "it must hold the password alone, on one line");
  }
  return std::string(password);
}

redisContext* connect_to(const RedisAddress& address) {
  return address.path.empty()
             ? redisConnectWithTimeout(address.host.c_str(), address.port, kMaxSilence)
             : redisConnectUnixWithTimeout(address.path.c_str(), kMaxSilence);
}

}  // namespace

// hiredis connects, and writes and reads the protocol. The bytes go through OpenSSL's streams.
class Redis::Connection {
 public:
  explicit Connection(const FleetSettings& fleet)
      : url_(fleet.redis.url), context_(connect_to(fleet.redis), redisFree) {
    if (!context_) throw std::bad_alloc();
    if (context_->err != 0 || redisSetTimeout(context_.get(), kMaxSilence) != REDIS_OK) {
      give_up(fmt::format("cannot connect: {}", context_->errstr));
    }
    stream_.reset(BIO_new_socket(context_->fd, BIO_NOCLOSE));
    if (fleet.redis.tls) stream_ = with_tls(std::move(stream_), fleet);
  }

  OwnedReply exchange(std::initializer_list<std::string_view> command) {
    deadline_ = Clock::now() + kMaxExchange;
    send(command);
    return receive();
  }

  void log_in(const std::string& user, const std::string& password) {
    const OwnedReply reply =
        user.empty() ? exchange({"AUTH", password}) : exchange({"AUTH", user, password});
    if (reply->type != REDIS_REPLY_ERROR) return;
    // The rest of a refusal may repeat the password.
    const std::string refusal = text_of(*reply);
    give_up("it refuses the login: " + printable(refusal.substr(0, refusal.find(' '))));
  }

  [[noreturn]] void give_up(std::string_view why) const { fail_at<RedisError>(url_, "{}", why); }

 private:
  void send(std::initializer_list<std::string_view> command) {
    std::vector<const char*> words;
    std::vector<std::size_t> sizes;
    for (const std::string_view word : command) {
      words.push_back(word.data());
      sizes.push_back(word.size());
    }
    char* bytes = nullptr;
    const auto size =
        redisFormatCommandArgv(&bytes, static_cast<int>(words.size()), words.data(), sizes.data());
    if (size < 0) throw std::bad_alloc();
    const std::unique_ptr<char, decltype(&redisFreeCommand)> owner(bytes, redisFreeCommand);
    for (std::string_view rest(bytes, size); !rest.empty();) {
      rest.remove_prefix(moved(
          [&] { return BIO_write(stream_.get(), rest.data(), static_cast<int>(rest.size())); }));
    }
  }

  OwnedReply receive() {
    std::array<char, 1 << 14> buffer{};
    for (std::size_t total = 0; total <= kMaxReplyMegabytes << 20;) {
      void* reply = nullptr;
      if (redisReaderGetReply(context_->reader, &reply) != REDIS_OK) give_up("this is not Redis");
      if (reply != nullptr) return {static_cast<redisReply*>(reply), freeReplyObject};
      const std::size_t count =
          moved([&] { return BIO_read(stream_.get(), buffer.data(), buffer.size()); });
      redisReaderFeed(context_->reader, buffer.data(), count);
      total += count;
    }
    give_up(fmt::format("its answer is larger than {} MB", kMaxReplyMegabytes));
  }

  // How many bytes a read or a write moved. A signal may leave it at none.
  template <class Transfer>
  std::size_t moved(Transfer transfer) {
    if (Clock::now() > deadline_) give_up("it is too slow");
    errno = 0;
    const int count = transfer();
    if (count > 0) return count;
    if (errno == EINTR) return 0;
    if (errno == EAGAIN) give_up(fmt::format("no answer within {} seconds", kMaxSilence.tv_sec));
    const std::string fault = take_tls_fault(stream_.get());
    give_up(fault.empty() ? "it closed the connection" : "TLS failed: " + fault);
  }

  std::string url_;
  std::unique_ptr<redisContext, decltype(&redisFree)> context_;
  Stream stream_{nullptr, BIO_free_all};
  Clock::time_point deadline_;
};

Redis::Redis(const FleetSettings& fleet) {
  std::signal(SIGPIPE, SIG_IGN);
  const std::string password =
      fleet.password_file.empty() ? "" : read_password(fleet.password_file);
  connection_ = std::make_unique<Connection>(fleet);
  if (!password.empty()) connection_->log_in(fleet.user, password);
  if (fleet.redis.database != 0) ask({"SELECT", std::to_string(fleet.redis.database)});
}

Redis::~Redis() = default;

std::vector<std::string> Redis::ask(std::initializer_list<std::string_view> command) {
  const OwnedReply reply = connection_->exchange(command);
  if (reply->type == REDIS_REPLY_ERROR) {
    const std::string refusal = printable(truncate(text_of(*reply), 200));
    connection_->give_up(refusal.starts_with("NOAUTH")
                             ? "it wants a password; set fleet.password_file"
                             : fmt::format("it refuses {}: {}", *command.begin(), refusal));
  }
  if (reply->type != REDIS_REPLY_ARRAY) return {text_of(*reply)};
  std::vector<std::string> texts;
  for (const redisReply* item : std::span(reply->element, reply->elements)) {
    texts.push_back(text_of(*item));
  }
  return texts;
}

}  // namespace riddle
