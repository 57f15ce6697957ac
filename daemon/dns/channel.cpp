#include "daemon/dns/channel.h"

// Debian 12 has only the calls that later versions deprecate.
#define CARES_NO_DEPRECATED
#include <ares.h>
#include <arpa/nameser.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

// Each try waits twice as long as the one before, so three outlast the timeout.
constexpr int kTries = 3;
constexpr int kFirstTryIsOneIn = 6;
// What fits in a packet on any path, by the DNS Flag Day of 2020.
constexpr int kUdpPayloadBytes = 1232;
constexpr int kReceiveBufferBytes = 1 << 20;

std::string server_list(const std::vector<SocketAddress>& servers) {
  std::vector<std::string> texts;
  for (const SocketAddress& server : servers) {
    texts.push_back(contains(server.host, ":") ? fmt::format("[{}]:{}", server.host, server.port)
                                               : fmt::format("{}:{}", server.host, server.port));
  }
  return join(texts, ",");
}

std::string failure_of(int status) {
  if (status == ARES_ETIMEOUT) return kNoAnswerInTime;
  // c-ares goes on to the next server after an error, and then tells only that none is left.
  if (status == ARES_ECONNREFUSED || status == ARES_ESERVFAIL || status == ARES_EREFUSED)
    return "the resolver is down, or answers with an error";
  return lower(::ares_strerror(status));
}

}  // namespace

struct Channel::Query {
  Channel& channel;
  Question question;
  std::chrono::steady_clock::time_point deadline;
};

Channel::Channel(const DnsSettings& settings, Receiver receiver)
    : receiver_(std::move(receiver)), timeout_(settings.timeout) {
  ares_options options{};
  options.flags = ARES_FLAG_EDNS;
  options.ednspsz = kUdpPayloadBytes;
  options.timeout = static_cast<int>(settings.timeout.count()) / kFirstTryIsOneIn;
  options.tries = kTries;
  options.socket_receive_buffer_size = kReceiveBufferBytes;
  options.sock_state_cb = on_socket;
  options.sock_state_cb_data = this;
  status_ = ::ares_init_options(&channel_, &options,
                                ARES_OPT_FLAGS | ARES_OPT_EDNSPSZ | ARES_OPT_TIMEOUTMS |
                                    ARES_OPT_TRIES | ARES_OPT_SOCK_RCVBUF | ARES_OPT_SOCK_STATE_CB);
  if (status_ == ARES_SUCCESS && !settings.servers.empty())
    status_ = ::ares_set_servers_ports_csv(channel_, server_list(settings.servers).c_str());
}

Channel::~Channel() {
  if (channel_ != nullptr) ::ares_destroy(channel_);
}

void Channel::send(const Question& question) {
  if (status_ != ARES_SUCCESS) return receiver_(question, {.failure = failure_of(status_)});
  submit(
      std::make_unique<Query>(Query{*this, question, std::chrono::steady_clock::now() + timeout_}));
}

void Channel::submit(std::unique_ptr<Query> query) {
  const Question question = query->question;
  ::ares_query(channel_, question.name.c_str(), ns_c_in, static_cast<int>(question.type), on_reply,
               query.release());
}

void Channel::run_once(int descriptor) {
  timeval room{};
  const timeval* retry = channel_ == nullptr ? nullptr : ::ares_timeout(channel_, nullptr, &room);
  std::vector<pollfd> polled = sockets_;
  polled.push_back({descriptor, POLLIN, 0});
  ::poll(
      polled.data(), polled.size(),
      retry == nullptr ? -1 : static_cast<int>(retry->tv_sec * 1000 + retry->tv_usec / 1000 + 1));
  if (channel_ == nullptr) return;
  polled.pop_back();
  for (const auto [socket, wanted, found] : polled) {
    if (found == 0) continue;
    ::ares_process_fd(channel_, (found & ~POLLOUT) != 0 ? socket : ARES_SOCKET_BAD,
                      (found & POLLOUT) != 0 ? socket : ARES_SOCKET_BAD);
  }
  ::ares_process_fd(channel_, ARES_SOCKET_BAD, ARES_SOCKET_BAD);
}

void Channel::on_socket(void* channel, int socket, int is_readable, int is_writable) {
  std::vector<pollfd>& sockets = static_cast<Channel*>(channel)->sockets_;
  std::erase_if(sockets, [&](const pollfd& one) { return one.fd == socket; });
  const int events = (is_readable != 0 ? POLLIN : 0) | (is_writable != 0 ? POLLOUT : 0);
  if (events != 0) sockets.push_back({socket, static_cast<short>(events), 0});
}

void Channel::on_reply(void* query, int status, int /*timeouts*/, unsigned char* packet, int size) {
  std::unique_ptr<Query> own(static_cast<Query*>(query));
  if (status == ARES_EDESTRUCTION) return;
  Channel& channel = own->channel;
  // Later versions of c-ares shorten their tries once a server has been quick.
  if (status == ARES_ETIMEOUT && std::chrono::steady_clock::now() < own->deadline)
    return channel.submit(std::move(own));
  Answer answer;
  if (status != ARES_SUCCESS && status != ARES_ENODATA && status != ARES_ENOTFOUND &&
      status != ARES_EBADNAME) {
    answer.failure = failure_of(status);
  } else if (packet != nullptr) {
    answer = read_reply({reinterpret_cast<char*>(packet), static_cast<std::size_t>(size)},
                        own->question.type);
  }
  channel.receiver_(own->question, std::move(answer));
}

}  // namespace riddle
