#include "daemon/milter/negotiation.h"

#include "base/strings.h"

namespace riddle {

std::uint32_t steps_to_spare(const LoadedConfig& config) {
  constexpr std::uint32_t kBeforeTheBody =
      SMFIP_NR_CONN | SMFIP_NR_HELO | SMFIP_NODATA | SMFIP_NOEOH;
  if (config.decides_only_at_end) return kBeforeTheBody | SMFIP_NR_BODY;
  return config.may_refuse ? 0 : kBeforeTheBody;
}

std::vector<std::string> macros_tested(const Matcher& matcher) {
  std::vector<std::string> names = matcher.names_tested(FieldKind::macro);
  for (std::string& name : names) {
    if (name.size() > 1) name = "{" + name + "}";
  }
  return names;
}

std::array<std::pair<int, std::string>, 7> macros_wanted(const Matcher& matcher) {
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

std::string escape_percent(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

}  // namespace riddle
