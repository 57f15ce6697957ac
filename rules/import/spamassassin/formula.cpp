#include "rules/import/spamassassin/formula.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {
namespace {

// They bound the depth of the tree, and so of all that walks it.
constexpr std::size_t kMaxTerms = 500;
constexpr std::size_t kMaxBrackets = 20;

// As in Perl, from the loosest to the tightest. Of two that start alike, the longer is first.
constexpr auto kOperatorLevels =
    std::to_array<std::string_view>({"||", "&&", "== !=", "<= >= < >", "+ -", "* /"});

class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text) : rest_(text) {}

  Formula parse() {
    Formula formula = parse_level(0);
    if (!trim(rest_).empty()) refuse();
    return formula;
  }

 private:
  bool take(std::string_view sign) {
    rest_ = trim(rest_);
    return take_prefix(rest_, sign);
  }

  [[noreturn]] void refuse() const {
    fail("its expression cannot be read at {}",
         trim(rest_).empty() ? "its end" : in_quotes(trim(rest_)));
  }

  static Formula with_operand(Formula::Kind kind, std::string_view text, Formula operand) {
    Formula formula{.kind = kind, .text = std::string(text)};
    formula.operands.push_back(std::move(operand));
    return formula;
  }

  Formula parse_level(std::size_t level) {
    if (level == kOperatorLevels.size()) return parse_term();
    const std::vector<std::string_view> signs = split(kOperatorLevels[level], ' ');
    const bool compares = contains(signs.front(), "=");
    Formula left = parse_level(level + 1);
    for (bool is_first = true;; is_first = false) {
      const auto sign =
          std::ranges::find_if(signs, [&](std::string_view one) { return take(one); });
      if (sign == signs.end()) return left;
      // What that means depends on the version of Perl.
      if (compares && !is_first) fail("it chains comparisons; join them with &&");
      left = with_operand(Formula::Kind::operation, *sign, std::move(left));
      left.operands.push_back(parse_level(level + 1));
    }
  }

  Formula parse_term() {
    static constexpr ByteSet kInTerm([](char c) { return is_alnum(c) || is_one_of(c, "_:."); });
    if (++terms_ > kMaxTerms) fail("its expression is past the limit of {} terms", kMaxTerms);
    for (const char* sign : {"!", "-", "+"}) {
      if (take(sign)) return with_operand(Formula::Kind::operation, sign, parse_term());
    }
    if (take("(")) return parse_in_brackets();
    const std::string_view word = rest_.substr(0, kInTerm.span(rest_));
    const std::optional<double> number =
        word.empty() || is_digit(word.front()) || word.front() == '.' ? parse_number(word) : 0;
    if (!number) refuse();
    rest_.remove_prefix(word.size());
    if (!is_alpha(word.front()) && word.front() != '_') return {.number = *number};
    if (take("(")) return with_operand(Formula::Kind::call, word, parse_in_brackets());
    return {.kind = Formula::Kind::name, .text = std::string(word)};
  }

  Formula parse_in_brackets() {
    if (++brackets_ > kMaxBrackets)
      fail("its expression is past the limit of {} nested brackets", kMaxBrackets);
    Formula inner = parse_level(0);
    if (!take(")")) refuse();
    --brackets_;
    return inner;
  }

  std::string_view rest_;
  std::size_t terms_ = 0;
  std::size_t brackets_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text) { return FormulaParser(text).parse(); }

}  // namespace riddle
