// The header by which the daemon knows a message that `release` has handed to the MTA. It is signed
// with the journal's key, and is good for one subject and body, for a few days.
#pragma once

#include <ctime>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace riddle {

constexpr std::string_view kReleaseHeader = "X-Riddle-Release";

/// Of a message's subject and body. White space does not count, since MTAs change it.
class ContentDigest {
 public:
  ContentDigest();

  void header(std::string_view name, std::string_view value);
  void body(std::string_view chunk);
  std::string finish();

 private:
  std::shared_ptr<evp_md_ctx_st> state_;
};

/// The header's value for a whole message with LF line ends.
std::string make_release_pass(std::string_view key, std::string_view message, std::time_t now);

/// False with an empty key.
bool is_valid_release_pass(std::string_view pass, std::string_view key, std::string_view digest,
                           std::time_t now);

/// Throws Error.
std::string make_release_key();

}  // namespace riddle
