#include "daemon/milter/negotiation.h"

#include <algorithm>
#include <iterator>

#include "base/strings.h"

namespace riddle {

std::uint32_t steps_to_spare(const LoadedConfig& config) {
  constexpr std::uint32_t kBeforeMail = SMFIP_NR_CONN | SMFIP_NR_HELO;
  constexpr std::uint32_t kBeforeTheBody = kBeforeMail | SMFIP_NODATA | SMFIP_NOEOH;
  if (!config.may_refuse_before_end)
    return kBeforeTheBody | (config.may_skip_body ? 0 : SMFIP_NR_BODY);
  // With policies, nothing is refused before a recipient is known.
  return config.policies.has_only_the_sites() ? 0 : kBeforeMail;
}

std::vector<std::string> macros_tested(const LoadedConfig& config) {
  std::vector<std::string> names;
  std::ranges::set_union(config.matcher.names_tested(FieldKind::macro),
                         config.policies.conditions().names_tested(FieldKind::macro),
                         std::back_inserter(names));
  for (std::string& name : names) {
    if (name.size() > 1) name = "{" + name + "}";
  }
  return names;
}

std::array<std::pair<int, std::string>, 7> macros_wanted(const LoadedConfig& config) {
  const std::string tested = join(macros_tested(config), " ");
  // Sendmail knows the queue id from MAIL on, and Postfix from DATA on.
  return {{{SMFIM_CONNECT, ""},
           {SMFIM_HELO, ""},
           {SMFIM_ENVFROM, "i {auth_authen}" + (tested.empty() ? "" : " " + tested)},
           {SMFIM_ENVRCPT, tested},
           {SMFIM_DATA, "i"},
           {SMFIM_EOH, ""},
           {SMFIM_EOM, "i"}}};
}

std::string escape_percent(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

}  // namespace riddle
