#include "bench/arff.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxMegabytes = 1024;

struct Column {
  /// Empty for numbers.
  std::vector<std::string> categories;
  /// A category's index, a number, or NaN.
  std::vector<double> values;

  bool is_flag() const {
    return categories == std::vector<std::string>{"0", "1"} &&
           std::ranges::none_of(values, [](double value) { return std::isnan(value); });
  }

  std::vector<Code> codes() const {
    std::vector<Code> all;
    for (const double value : values)
      all.push_back(std::isnan(value) ? kMissing : static_cast<Code>(value));
    return all;
  }
};

// Splits at commas and blanks, outside quotes.
std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  constexpr std::string_view kGaps = " \t,{}";
  for (std::size_t at = text.find_first_not_of(kGaps); at < text.size();
       at = text.find_first_not_of(kGaps, at)) {
    const bool quoted = is_one_of(text[at], "'\"");
    const std::size_t end =
        std::min(quoted ? text.find(text[at], at + 1) : text.find_first_of(kGaps, at), text.size());
    tokens.emplace_back(quoted ? text.substr(at + 1, end - at - 1) : text.substr(at, end - at));
    at = end + (quoted ? 1 : 0);
  }
  return tokens;
}

double value_of(const Column& column, const std::string& token) {
  if (token == "?") return std::nan("");
  const auto found = std::ranges::find(column.categories, token);
  if (found != column.categories.end())
    return static_cast<double>(found - column.categories.begin());
  const auto number = column.categories.empty() ? parse_number(token) : std::nullopt;
  if (!number) fail("{} is not a value of its attribute", in_quotes(token));
  return *number;
}

void read_line(std::string_view line, std::vector<Column>& columns) {
  const std::vector<std::string> tokens = tokens_of(line);
  if (line.starts_with('@')) {
    if (lower(tokens.front()) != "@attribute") return;
    Column& column = columns.emplace_back();
    if (line.ends_with('}') && tokens.size() > 2)
      column.categories.assign(tokens.begin() + 2, tokens.end());
  } else if (line.starts_with('{')) {
    for (Column& column : columns) column.values.push_back(0);
    for (std::size_t i = 0; i + 1 < tokens.size(); i += 2) {
      const double index = parse_number(tokens[i]).value_or(-1);
      if (index < 0 || index >= static_cast<double>(columns.size()))
        fail("there is no column {}", in_quotes(tokens[i]));
      Column& column = columns[static_cast<std::size_t>(index)];
      column.values.back() = value_of(column, tokens[i + 1]);
    }
  } else {
    if (tokens.size() != columns.size())
      fail("{} values for {} attributes", tokens.size(), columns.size());
    for (std::size_t i = 0; i < tokens.size(); ++i)
      columns[i].values.push_back(value_of(columns[i], tokens[i]));
  }
}

std::vector<Column> read_columns(const std::string& path) {
  const std::string text = read_text_file(path, kMaxMegabytes);
  std::vector<Column> columns;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    try {
      if (!trim(line).empty() && !trim(line).starts_with('%')) read_line(trim(line), columns);
    } catch (const Error& error) {
      fail("{}:{}: {}", path, number, error.what());
    }
  }
  if (columns.empty() || columns.back().categories.empty() || columns.back().values.empty() ||
      std::ranges::count(columns.back().codes(), kMissing) != 0) {
    fail("{}: the last attribute must be nominal, and give every record a label", path);
  }
  return columns;
}

}  // namespace

ArffTable read_arff(const std::string& path) {
  std::vector<Column> columns = read_columns(path);
  const Column label = std::move(columns.back());
  columns.pop_back();
  ArffTable table{Dataset(label.codes(), label.categories.size()), label.categories};

  std::vector<std::vector<AttributeId>> flags(table.data.rows());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].is_flag()) continue;
    for (Row row = 0; row < flags.size(); ++row) {
      if (columns[i].values[row] == 1)
        flags[row].push_back(static_cast<AttributeId>(table.columns.size()));
    }
    table.columns.push_back(i);
  }
  table.data.set_flags(table.columns.size(), std::move(flags));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].is_flag()) continue;
    if (columns[i].categories.empty()) {
      table.data.add_numbers(columns[i].values);
    } else {
      table.data.add_categories(Scale::nominal, columns[i].categories.size(), columns[i].codes());
    }
    table.columns.push_back(i);
  }
  return table;
}

}  // namespace riddle
