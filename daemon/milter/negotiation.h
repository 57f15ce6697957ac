// What the filter asks of the MTA when a connection opens.
#pragma once

#include <libmilter/mfapi.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/decide/loaded_config.h"
#include "daemon/decide/response.h"

namespace riddle {

constexpr std::uint32_t kActionsWanted = SMFIF_ADDHDRS | SMFIF_CHGHDRS | SMFIF_ADDRCPT |
                                         SMFIF_DELRCPT | SMFIF_QUARANTINE | SMFIF_SETSYMLIST;

/// With these, the MTA waits for an answer to all but headers.
constexpr std::uint32_t kStepsWanted =
    SMFIP_NR_HDR | SMFIP_NOUNKNOWN | SMFIP_SKIP | SMFIP_HDR_LEADSPC;

/// The further waits that the MTA can be spared, since the answer would be to go on. MAIL and RCPT
/// are always answered: after a reload, no later stage could refuse in their place. Only an engine
/// that acknowledges each read at once may ask for these, or Nagle's algorithm stalls Postfix.
std::uint32_t steps_to_spare(const LoadedConfig& config);

/// Whether an MTA that granted `actions` takes the edit. A recipient is removed only where
/// another can be added.
constexpr bool is_allowed(Edit::Kind kind, std::uint32_t actions) {
  using enum Edit::Kind;
  std::uint32_t needed = SMFIF_CHGHDRS;
  if (kind == add_header || kind == prepend_header) needed = SMFIF_ADDHDRS;
  if (kind == add_recipient) needed = SMFIF_ADDRCPT;
  if (kind == remove_recipient) needed = SMFIF_ADDRCPT | SMFIF_DELRCPT;
  if (kind == quarantine) needed = SMFIF_QUARANTINE;
  return (actions & needed) == needed;
}

/// The macros that rules or policies test, as an MTA spells them.
std::vector<std::string> macros_tested(const LoadedConfig& config);

/// The macros for each stage, in place of the MTA's own lists. Each list that is not empty costs
/// Sendmail a packet.
std::array<std::pair<int, std::string>, 7> macros_wanted(const LoadedConfig& config);

/// MTAs pass the text of a reply through printf.
std::string escape_percent(std::string_view text);

}  // namespace riddle
