// What the filter asks of the MTA when a connection opens.
#pragma once

#include <libmilter/mfapi.h>

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "base/strings.h"
#include "daemon/response.h"
#include "rules/matcher.h"

namespace riddle {

constexpr std::uint32_t kActionsWanted = SMFIF_ADDHDRS | SMFIF_CHGHDRS | SMFIF_ADDRCPT |
                                         SMFIF_DELRCPT | SMFIF_QUARANTINE | SMFIF_SETSYMLIST;

/// Only headers go unanswered: with more silent stages, Nagle's algorithm stalls Postfix.
constexpr std::uint32_t kStepsWanted =
    SMFIP_NR_HDR | SMFIP_NOUNKNOWN | SMFIP_SKIP | SMFIP_HDR_LEADSPC;

/// Whether an MTA that granted `actions` takes the edit. A recipient is removed only where
/// another can be added.
constexpr bool is_allowed(Edit::Kind kind, std::uint32_t actions) {
  using enum Edit::Kind;
  std::uint32_t needed = SMFIF_CHGHDRS;
  if (kind == add_header) needed = SMFIF_ADDHDRS;
  if (kind == add_recipient) needed = SMFIF_ADDRCPT;
  if (kind == remove_recipient) needed = SMFIF_ADDRCPT | SMFIF_DELRCPT;
  if (kind == quarantine) needed = SMFIF_QUARANTINE;
  return (actions & needed) == needed;
}

/// The macros that rules test, as an MTA spells them.
inline std::vector<std::string> macros_tested(const Matcher& matcher) {
  std::vector<std::string> names = matcher.names_tested(FieldKind::macro);
  for (std::string& name : names) {
    if (name.size() > 1) name = "{" + name + "}";
  }
  return names;
}

/// The macros for each stage, in place of the MTA's own lists. Each list that is not empty costs
/// Sendmail a packet.
inline std::array<std::pair<int, std::string>, 7> macros_wanted(const Matcher& matcher) {
  const std::string tested = join(macros_tested(matcher), " ");
  // Sendmail knows the queue id from MAIL on, and Postfix from DATA on.
  return {{{SMFIM_CONNECT, ""},
           {SMFIM_HELO, ""},
           {SMFIM_ENVFROM, "i {auth_authen}" + (tested.empty() ? "" : " " + tested)},
           {SMFIM_ENVRCPT, tested},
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
