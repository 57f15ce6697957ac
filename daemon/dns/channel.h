// Queries on the wire, by c-ares: over UDP, then TCP for a truncated reply, and with retries.
#pragma once

#include <poll.h>

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

#include "config/dns_settings.h"
#include "daemon/dns/question.h"

struct ares_channeldata;

namespace riddle {

/// For one thread. Queries that are open when it is destroyed get no answer.
class Channel {
 public:
  using Receiver = std::function<void(const Question&, Answer)>;

  /// If it cannot be opened, each query fails with the reason.
  Channel(const DnsSettings& settings, Receiver receiver);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  void send(const Question& question);
  /// Waits for a reply, the time for a retry, or input on `descriptor`, and deals with the first
  /// two.
  void run_once(int descriptor);

 private:
  struct Query;

  void submit(std::unique_ptr<Query> query);
  static void on_socket(void* channel, int socket, int is_readable, int is_writable);
  static void on_reply(void* query, int status, int timeouts, unsigned char* packet, int size);

  Receiver receiver_;
  std::chrono::milliseconds timeout_;
  ares_channeldata* channel_ = nullptr;
  int status_;
  std::vector<pollfd> sockets_;
};

}  // namespace riddle
