#include "store/console/secrets.h"

#include <sodium.h>

#include <array>
#include <mutex>

#include "base/error.h"

namespace riddle {
namespace {

// OWASP's least for Argon2id. libsodium's own preset would take most of the console's memory.
constexpr std::size_t kHashPasses = 2;
constexpr std::size_t kHashMemory = 19 << 20;

// So that many sign-ins at once take the memory of one.
std::mutex one_hash_at_a_time;

void start_sodium() {
  if (::sodium_init() < 0) fail("libsodium cannot start");
}

std::string random_text(std::string_view alphabet, std::size_t length) {
  start_sodium();
  std::string text(length, ' ');
  for (char& c : text) c = alphabet[::randombytes_uniform(static_cast<unsigned>(alphabet.size()))];
  return text;
}

}  // namespace

std::string hash_password(std::string_view password) {
  start_sodium();
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  const std::scoped_lock lock(one_hash_at_a_time);
  if (::crypto_pwhash_str(hash.data(), password.data(), password.size(), kHashPasses,
                          kHashMemory) != 0)
    fail("there is not enough memory to hash a password");
  return hash.data();
}

bool is_password_of(const std::string& hash, std::string_view password) {
  if (hash.empty()) return hash_password(password).empty();
  start_sodium();
  const std::scoped_lock lock(one_hash_at_a_time);
  return ::crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

std::string random_token() { return random_text("0123456789abcdef", 64); }

std::string random_password() {
  std::string password = random_text("abcdefghijkmnpqrstuvwxyz23456789", 23);
  for (const std::size_t gap : {5, 11, 17}) password[gap] = '-';
  return password;
}

bool is_same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && ::sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace riddle
