// Passwords and tokens, by libsodium.
#pragma once

#include <string>
#include <string_view>

namespace riddle {

/// Argon2id, with its salt and costs. Throws Error.
std::string hash_password(std::string_view password);
/// It takes as long if `hash` is empty, so that the time does not tell which accounts exist.
bool is_password_of(const std::string& hash, std::string_view password);

/// 256 random bits, in hexadecimal.
std::string random_token();
/// Such as `kq3vw-7hxzn-…`, with 100 random bits.
std::string random_password();
/// In a time that does not depend on where they differ.
bool is_same_secret(std::string_view a, std::string_view b);

}  // namespace riddle
