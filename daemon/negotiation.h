// What the filter asks of the MTA when a connection opens.
#pragma once

#include <libmilter/mfapi.h>

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "rules/matcher.h"

namespace riddle {

constexpr std::uint32_t kActionsWanted = SMFIF_ADDHDRS | SMFIF_CHGHDRS | SMFIF_ADDRCPT |
                                         SMFIF_DELRCPT | SMFIF_QUARANTINE | SMFIF_SETSYMLIST;

/// Only headers go unanswered: with more silent stages, Nagle's algorithm stalls Postfix.
constexpr std::uint32_t kStepsWanted =
    SMFIP_NR_HDR | SMFIP_NOUNKNOWN | SMFIP_SKIP | SMFIP_HDR_LEADSPC;

/// The macros for each stage, in place of the MTA's own lists. Each list that is not empty costs
/// Sendmail a packet.
inline std::array<std::pair<int, std::string>, 7> macros_wanted(const Matcher& matcher) {
  std::string tested;
  for (const std::string& name : matcher.names_tested(FieldKind::macro)) {
    tested += name.size() == 1 ? " " + name : " {" + name + "}";
  }
  // Sendmail knows the queue id from MAIL on, and Postfix from DATA on.
  return {{{SMFIM_CONNECT, ""},
           {SMFIM_HELO, ""},
           {SMFIM_ENVFROM, "i {auth_authen}" + tested},
           {SMFIM_ENVRCPT, tested.empty() ? "" : tested.substr(1)},
           {SMFIM_DATA, "i"},
           {SMFIM_EOH, ""},
           {SMFIM_EOM, "i"}}};
}

/// MTAs pass the text of a reply through printf.
inline std::string escape_percent(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

}  // namespace riddle
