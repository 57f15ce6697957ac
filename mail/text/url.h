// A link as a browser reads it: its host, and the links that it leads on to.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// Chromium opens no longer link, so no more than this is read of one.
constexpr std::size_t kMaxLinkBytes = 2 << 20;

/// The length of the `http:`, `https:` or `ftp:` that `text` starts with, or 0.
std::size_t scheme_length(std::string_view text);

/// Without the scheme and any user name.
std::string_view from_host_on(std::string_view url);

/// The host of an http, https, ftp or `//` link, or of one that starts with its host. Empty for any
/// other scheme.
std::string host_of(std::string_view url);

/// Whether `host` has two or more labels, of which the last could be a top-level domain.
bool could_be_domain(std::string_view host);

/// Whether `url` names no scheme and no host of its own.
bool is_relative(std::string_view url);
/// The link that `relative` stands for in a page with this base.
std::string resolve(std::string_view relative, std::string_view base);

/// The links in the path and query of `url`, where a redirector carries its target.
std::vector<std::string> links_inside(std::string_view url);

}  // namespace riddle
