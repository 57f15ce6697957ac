#include "rules/match/scan.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kUsualVoters = 120;

}  // namespace

Scan::Scan(const Matcher& matcher)
    : matcher_(matcher), true_conditions_(matcher.conditions().size()) {}

bool Scan::wants_part_of(FieldKind kind, std::string_view domain) const {
  const FieldIndex* index = matcher_.index_of(kind);
  if (index == nullptr) return false;
  // Any other name may have a second spelling.
  const bool is_plain =
      is_folded_word(domain) && !contains(domain, "xn--") && !domain.ends_with('.');
  return !is_plain || !index->phrases.empty() || index->patterns ||
         index->values.may_match_part_of(domain);
}

void Scan::text(FieldRef field, std::string_view value) {
  const FieldIndex* index = matcher_.index_of(field);
  if (index == nullptr) return;
  const FieldInfo& about = info(field.kind);
  if (about.streamed()) {
    feed_stream(field.kind, value, true);
    return;
  }
  if (about.type != FieldType::raw && !is_folded_word(value)) value = folder_.finish(value);
  if (!index->phrases.empty()) {
    progress_.clear();
    splitter_.feed(value, true,
                   [this, index](Words words) { index->phrases.match(words, progress_, hits_); });
  }
  if (index->patterns) index->patterns->match(value, hits_);
  index->values.match(value, hits_);
  if (field.kind == FieldKind::rcpt_every) keep_common_hits();
  record_hits();
}

void Scan::number(FieldKind kind, double value) {
  if (const FieldIndex* index = matcher_.index_of(kind)) index->values.match(value, hits_);
  record_hits();
}

void Scan::append(FieldKind kind, std::string_view piece) { feed_stream(kind, piece, false); }

void Scan::end_value(FieldKind kind) { feed_stream(kind, {}, true); }

void Scan::feed_stream(FieldKind kind, std::string_view piece, bool last) {
  const FieldIndex* index = matcher_.index_of(kind);
  if (index == nullptr) return;
  Stream& stream = kind == FieldKind::body ? body_ : raw_body_;
  if (kind == FieldKind::body)
    piece = last ? stream.folder.finish(piece) : stream.folder.feed(piece);
  stream.start += piece.substr(0, index->values.longest_operand() + 1 - stream.start.size());
  if (stream.start.empty()) return;

  if (!index->phrases.empty()) {
    const auto match = [&](Words words) {
      index->phrases.match(words, stream.progress, hits_);
      record_hits();
    };
    stream.splitter.feed(piece, last, std::cref(match));
  }
  if (index->patterns) {
    if (!stream.patterns) stream.patterns.emplace(*index->patterns);
    stream.patterns->feed(piece, hits_);
    if (last) stream.patterns->finish(hits_);
  }
  // A start longer than every operand settles `is` and `exists` as the whole value would.
  if (last || stream.start.size() > index->values.longest_operand()) {
    index->values.match(stream.start, hits_);
  }
  if (last) {
    stream.progress.clear();
    stream.patterns.reset();
    stream.start.clear();
  }
  record_hits();
}

void Scan::keep_common_hits() {
  std::ranges::sort(hits_);
  if (!common_hits_) common_hits_ = hits_;
  std::erase_if(*common_hits_,
                [&](ConditionId id) { return !std::ranges::binary_search(hits_, id); });
  hits_.clear();
}

void Scan::record_hits() {
  for (const ConditionId condition : hits_) true_conditions_.add(condition);
  hits_.clear();
}

void Scan::close(const FieldKinds& kinds) {
  closed_ |= kinds;
  if (common_hits_ && kinds.has(FieldKind::rcpt_every)) {
    hits_ = *common_hits_;
    record_hits();
  }
}

void Scan::close(Stage stage) { close(fields_closing_at(stage)); }

Truth Scan::truth_of(NodeId node) const {
  return matcher_.evaluate(node, [this](const Matcher::Node& condition) {
    if (true_conditions_.has(condition.first)) return Truth::yes;
    return closed_.has(condition.field) ? Truth::no : Truth::unknown;
  });
}

std::size_t Scan::closed_stages() const {
  std::size_t count = 0;
  while (count < kStageCount && closed_.has_all(fields_closing_at(static_cast<Stage>(count)))) {
    ++count;
  }
  return count;
}

Bits Scan::candidates(std::size_t closed_stages) const {
  Bits rules = matcher_.open_without_hits(closed_stages);
  true_conditions_.for_each([&](std::size_t condition) {
    for (const RuleId rule : matcher_.rules_using(static_cast<ConditionId>(condition)))
      rules.add(rule);
  });
  return rules;
}

std::optional<std::vector<const Rule*>> Scan::true_rules(const Bits& among,
                                                         Matcher::RuleRange range, bool first_only,
                                                         bool wait) const {
  std::vector<const Rule*> found;
  for (std::size_t id = among.next(range.begin, range.end); id < range.end;
       id = among.next(id + 1, range.end)) {
    const Matcher::CompiledRule& compiled = matcher_.rules()[id];
    const Truth truth = truth_of(compiled.root);
    if (truth == Truth::unknown && wait) return std::nullopt;
    if (truth != Truth::yes) continue;
    if (first_only) return std::vector{compiled.rule};
    if (found.empty()) found.reserve(kUsualVoters);
    found.push_back(compiled.rule);
  }
  return found;
}

std::optional<Verdict> Scan::decide(bool wait) const {
  // A rule that is true with some fields unknown stays true with all closed, so without waiting
  // the candidates of the last stage will do.
  const Bits among = candidates(wait ? closed_stages() : kStageCount);
  std::optional<Verdict> verdict;
  for (std::size_t i = 0; i < matcher_.sets().size() && !verdict; ++i) {
    const RuleSet& set = matcher_.sets()[i];
    auto rules = true_rules(among, matcher_.rules_of(i), set.mode == Mode::first_match, wait);
    if (!rules) return std::nullopt;
    if (set.mode == Mode::vote) {
      verdict = decide_by_vote(set, std::move(*rules));
    } else {
      verdict = rules->empty() ? decide_by_default(set) : decide_by_rule(set, *rules->front());
    }
  }
  if (!verdict) verdict.emplace();
  verdict->shadow =
      true_rules(among, matcher_.shadow_rules(), false, false).value_or(verdict->shadow);
  return verdict;
}

std::optional<Verdict> Scan::early_verdict() const { return decide(true); }

Verdict Scan::final_verdict() const { return decide(false).value_or(Verdict{}); }

bool Scan::has_unknown_shadow_rules() const {
  return !true_rules(candidates(closed_stages()), matcher_.shadow_rules(), false, true);
}

std::vector<RuleId> Scan::triggered() const {
  const Bits among = candidates(kStageCount);
  const std::size_t end = matcher_.rules().size();
  std::vector<RuleId> found;
  for (std::size_t id = among.next(0, end); id < end; id = among.next(id + 1, end)) {
    if (truth_of(matcher_.rules()[id].root) == Truth::yes) found.push_back(static_cast<RuleId>(id));
  }
  return found;
}

}  // namespace riddle
