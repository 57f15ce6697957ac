// The table of routes, and the checks that each request passes on the way to one.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "console/pages/visit.h"

namespace riddle::web {

enum class Access : std::uint8_t { anyone, help_desk, admin };
constexpr auto kAccessNames = std::to_array<std::string_view>({"anyone", "help-desk", "admin"});

struct Route {
  std::string_view method;
  /// A `*` stands for one part of it.
  std::string_view path;
  Access access;
  Response (*answer)(Visit&);
  std::string_view section;
  std::size_t max_body_kilobytes = 512;
};

std::span<const Route> routes();

std::size_t body_limit(Console& console, const Request& request);

/// Throws what only the log may tell: a bug, or a fault that a stranger has met.
Response respond(Console& console, Request& request);

}  // namespace riddle::web
