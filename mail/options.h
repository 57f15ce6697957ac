// The parser's settings and limits.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/net/network.h"
#include "mail/auth_result.h"

namespace riddle {

/// Bounds on the structure of a message, all far above real mail.
struct MessageLimits {
  std::size_t mime_depth = 100;
  std::size_t mime_parts = 10'000;
  /// For the headers of the message, and again for those of each part.
  std::size_t header_bytes = 1 << 20;
};

/// A message went past a limit, which the text names in plain ASCII.
class LimitExceeded : public Error {
 public:
  using Error::Error;
};

/// Is told the text of a limit that a message has passed. If it returns, the message is read on.
using LimitHandler = std::function<void(const std::string&)>;

[[noreturn]] inline void refuse_past_limit(const std::string& limit) { throw LimitExceeded(limit); }

/// What the daemon adds to mail of one label.
struct OwnTags {
  /// Each policy may have its own.
  std::vector<std::string> subject_prefixes;
  /// Their names, in lower case.
  std::vector<std::string> headers;
};

/// The settings that change how a message is read.
struct ParserOptions {
  /// For text that declares no charset, or one that is not known.
  std::string default_charset = "utf-8";
  std::vector<std::string> trusted_authserv_ids;
  /// The name in the daemon's own Authentication-Results; empty if it writes none.
  std::string own_authserv_id;
  /// Whether the daemon names the DNS lists that hit in a header.
  bool has_dns_lists = false;
  /// The site's own relays, besides the private ones.
  std::vector<Network> own_networks;
  MessageLimits limits;
  /// By label.
  std::map<std::string, OwnTags> own_tags;
  /// Whether the daemon writes X-Spam-Flag and its like.
  bool spam_headers = false;

  bool trusts_any_server() const {
    return !trusted_authserv_ids.empty() || !own_authserv_id.empty();
  }
};

}  // namespace riddle
