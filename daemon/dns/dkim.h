// DKIM (RFC 6376, 8301 and 8463), by libopendkim: the body is hashed as it streams by.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/dns/question.h"

// NOLINTBEGIN(readability-identifier-naming): libopendkim's own.
struct dkim;
struct dkim_siginfo;
// NOLINTEND(readability-identifier-naming)

namespace riddle {

constexpr std::size_t kMaxSignatures = 8;

struct DkimSignature {
  /// In ASCII; empty if it cannot be read.
  std::string domain;
  /// Unset if the signature is unsound with any key.
  std::optional<Question> key;
  /// A temperror until it is verified.
  std::string result;
  std::string reason;
};

/// For one message.
class DkimVerifier {
 public:
  /// Past `max_header_bytes`, no signature passes.
  explicit DkimVerifier(std::size_t max_header_bytes) : room_(max_header_bytes) {}

  /// `value` is all that follows the colon. Here and in the body, lines may end in LF or CRLF.
  void header(std::string_view name, std::string_view value);
  void end_headers();
  bool needs_body() const { return handle_ != nullptr; }
  void body(std::string_view chunk);
  /// An answer that has not come counts as failed.
  void finish(const Ask& ask);

  /// From the end of the headers on.
  const std::vector<DkimSignature>& signatures() const { return signatures_; }

 private:
  struct Free {
    void operator()(dkim* handle) const;
  };
  using Handle = std::unique_ptr<dkim, Free>;

  /// Where the last text that is not white space ends, once the body is in canonical form.
  struct EndOfText {
    std::size_t simple = 0;
    std::size_t relaxed = 0;
    std::size_t bytes = 0;
    std::size_t relaxed_bytes = 0;
    bool after_blank = false;

    void add(std::string_view piece);
  };

  static Handle open();
  void add_header(std::string& text, std::size_t& signatures_seen);
  /// The result, and its reason.
  std::pair<const char*, std::string> verify(dkim_siginfo* signature, const Answer& answer);

  std::size_t room_;
  bool is_past_limit_ = false;
  bool is_signed_ = false;
  std::vector<std::string> headers_;

  Handle handle_;
  std::vector<DkimSignature> signatures_;
  /// For each of them, libopendkim's; null if it has its result already.
  std::vector<dkim_siginfo*> open_;
  char last_byte_ = '\n';
  /// Set if a signature covers only the start of the body.
  std::optional<EndOfText> end_of_text_;
};

}  // namespace riddle
