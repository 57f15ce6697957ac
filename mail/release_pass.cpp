#include "mail/release_pass.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <array>
#include <charconv>

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

// As long as an MTA keeps a message in its queue.
constexpr std::time_t kPassLifetime = 5 * kSecondsPerDay;

using Sha256 = std::array<unsigned char, 32>;

std::string in_hex(const Sha256& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

std::string signed_pass(std::string_view key, std::string_view digest, std::time_t expires) {
  const std::string text = fmt::format("{} {}", expires, digest);
  Sha256 signature{};
  if (::HMAC(::EVP_sha256(), key.data(), static_cast<int>(key.size()),
             reinterpret_cast<const unsigned char*>(text.data()), text.size(), signature.data(),
             nullptr) == nullptr) {
    fail("OpenSSL cannot sign");
  }
  return fmt::format("{}.{}", expires, in_hex(signature));
}

}  // namespace

ContentDigest::ContentDigest() : state_(::EVP_MD_CTX_new(), ::EVP_MD_CTX_free) {
  if (!state_ || ::EVP_DigestInit(state_.get(), ::EVP_sha256()) != 1) fail("OpenSSL cannot hash");
}

void ContentDigest::header(std::string_view name, std::string_view value) {
  if (!equals_ignoring_case(trim(name), "subject")) return;
  body(value);
  ::EVP_DigestUpdate(state_.get(), "\n", 1);
}

void ContentDigest::body(std::string_view chunk) {
  std::string visible(chunk);
  std::erase_if(visible, is_space);
  ::EVP_DigestUpdate(state_.get(), visible.data(), visible.size());
}

std::string ContentDigest::finish() {
  Sha256 digest{};
  ::EVP_DigestFinal(state_.get(), digest.data(), nullptr);
  return in_hex(digest);
}

std::string make_release_pass(std::string_view key, std::string_view message, std::time_t now) {
  const std::size_t end_of_headers = std::min(message.find("\n\n"), message.size());
  ContentDigest digest;
  for_each_header(
      message.substr(0, end_of_headers + 1),
      [&](std::string_view name, std::string_view value) { digest.header(name, value); });
  digest.body(message.substr(end_of_headers));
  return signed_pass(key, digest.finish(), now + kPassLifetime);
}

bool is_valid_release_pass(std::string_view pass, std::string_view key, std::string_view digest,
                           std::time_t now) {
  pass = trim(pass);
  std::time_t expires = 0;
  std::from_chars(pass.begin(), pass.end(), expires);
  if (key.empty() || expires < now) return false;
  const std::string right = signed_pass(key, digest, expires);
  return pass.size() == right.size() &&
         ::CRYPTO_memcmp(pass.data(), right.data(), pass.size()) == 0;
}

std::string make_release_key() {
  Sha256 key{};
  if (::RAND_bytes(key.data(), key.size()) != 1) fail("OpenSSL has no random bytes");
  return in_hex(key);
}

}  // namespace riddle
