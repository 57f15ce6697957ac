#include "mail/fields/impersonation.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/text/fold.h"
#include "mail/text/look_alikes.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

struct Misreading {
  std::string_view written;
  std::string_view read;
};

// Honest names seldom have the first four, so those are also tried all together.
constexpr std::size_t kRareMisreadings = 4;
constexpr auto kMisreadings = std::to_array<Misreading>({{"0", "o"},
                                                         {"1", "l"},
                                                         {"rn", "m"},
                                                         {"vv", "w"},
                                                         {"1", "i"},
                                                         {"l", "i"},
                                                         {"i", "l"},
                                                         {"m", "rn"}});

constexpr std::size_t kUsualReadings = 8;

// Nobody reads on in a longer display name.
constexpr std::size_t kMaxNameRead = 1000;

std::string misread_everywhere(std::string label, const Misreading& one) {
  for (std::size_t at = 0; (at = label.find(one.written, at)) != std::string::npos;
       at += one.read.size())
    label.replace(at, one.written.size(), one.read);
  return label;
}

// In order, and each once.
std::vector<std::string> readings_of(const std::string& label) {
  std::vector<std::string> readings;
  readings.reserve(kUsualReadings);
  readings.push_back(label);
  std::string all_rare = label;
  for (std::size_t i = 0; i < kMisreadings.size(); ++i) {
    const auto& [written, read] = kMisreadings[i];
    std::size_t count = 0;
    for (std::size_t at = 0; (at = label.find(written, at)) != std::string::npos; ++at, ++count)
      readings.emplace_back(label).replace(at, written.size(), read);
    if (count > 1) readings.push_back(misread_everywhere(label, kMisreadings[i]));
    if (count > 0 && i < kRareMisreadings) all_rare = misread_everywhere(all_rare, kMisreadings[i]);
  }
  if (all_rare != label) readings.push_back(all_rare);
  std::ranges::sort(readings);
  readings.erase(std::unique(readings.begin(), readings.end()), readings.end());
  return readings;
}

std::string registered_domain_of(std::string_view host) {
  return registered_domain(spellings_of(host).ascii);
}

}  // namespace

void emit_look_alikes(FieldKind kind, std::string_view host, FieldSink& sink) {
  if (!sink.wants(kind) || !could_be_domain(host)) return;
  const std::string registered = registered_domain_of(host);
  const std::string latin = as_ascii_letters(spellings_of(registered).unicode);
  const std::size_t dot = latin.find('.');
  if (!is_dns_name(latin)) return;
  std::string other;
  for (const std::string& label : readings_of(latin.substr(0, dot))) {
    if (other.assign(label).append(latin, dot) != registered) sink.text(kind, other);
  }
}

void emit_domains_in_name(std::string_view name, std::string_view domain, FieldSink& sink) {
  if (!sink.wants(FieldKind::from_posing_as)) return;
  // Folding turns a full-width ＠ into a plain one.
  const std::string folded = fold(truncate(name, kMaxNameRead));
  for (const std::string_view word : words_between(folded, " <>()[]\"',;:")) {
    const std::size_t at_sign = word.rfind('@');
    if (at_sign == 0 || at_sign == std::string_view::npos) continue;
    const std::string named = host_of(word.substr(at_sign + 1));
    if (could_be_domain(named) && registered_domain_of(named) != registered_domain_of(domain))
      emit_domain(FieldKind::from_posing_as, named, sink);
  }
}

void emit_domain_in_link_text(std::string_view text, std::string_view url, FieldSink& sink) {
  if (!contains(text, ".")) return;
  const std::string folded = fold(text);
  const std::vector<std::string_view> words = words_between(folded, " <>()[]\"'");
  for (const std::string_view word : words) {
    const std::string named = host_of(word);
    if (!could_be_domain(named)) continue;
    // Not "report.pdf", and not "shop at example.com", which is said of any link.
    const bool is_link = scheme_length(word) > 0 || word.starts_with("www.") ||
                         (words.size() == 1 && !contains(word, "@") && has_known_suffix(named));
    if (!is_link) continue;
    const std::string target = host_of(url);
    if (!target.empty() && registered_domain_of(named) != registered_domain_of(target))
      emit_domain(FieldKind::url_posing_as, registered_domain_of(named), sink);
    return;
  }
}

}  // namespace riddle
