#include "rules/import/spamassassin/cf_reader.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/strings.h"
#include "rules/import/logic.h"
#include "rules/import/source_file.h"
#include "rules/import/spamassassin/meta.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxFiles = 10'000;
constexpr std::size_t kMaxIncludeDepth = 20;
constexpr std::size_t kMaxLines = 1'000'000;

// Conditionals are answered as by SpamAssassin 4.0.1 on Debian 12, with the plugins that it loads.
constexpr double kSpamAssassinVersion = 4.000001;
constexpr double kPerlVersion = 5.036;
constexpr std::string_view kPluginPrefix = "Mail::SpamAssassin::Plugin::";
constexpr std::string_view kUsualPlugins =
    "AskDNS AutoLearnThreshold Bayes BodyEval Check DKIM DMARC Dmarc DNSEval FreeMail HashBL "
    "HeaderEval HTMLEval HTTPSMismatch ImageInfo MIMEEval MIMEHeader Pyzor Razor2 RelayEval "
    "ReplaceTags SpamCop SPF URIDetail URIDNSBL URIEval VBounce WelcomeListSubject "
    "WhiteListSubject WLBLEval";

// `#` starts a comment anywhere, and `\#` is the character.
std::string up_to_comment(std::string_view line) {
  std::string kept;
  for (const char c : line) {
    if (c == '#' && !kept.ends_with('\\')) break;
    if (c == '#') kept.pop_back();
    kept += c;
  }
  return kept;
}

std::vector<std::string> cf_files_in(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string path = entry->path();
    if (path.ends_with(".pre") || path.ends_with(".cf")) files.push_back(path);
  }
  if (error) fail_system(folder, "cannot list it", error);
  if (files.empty()) fail_at(folder, "this folder has no .cf file");
  std::ranges::sort(files, {},
                    [](const std::string& path) { return std::pair(path.ends_with(".cf"), path); });
  return files;
}

class CfReader {
 public:
  explicit CfReader(Imported& imported) : imported_(imported) {
    for (const std::string_view name : split(kUsualPlugins, ' '))
      plugins_.insert(std::string(kPluginPrefix) + std::string(name));
  }

  void read(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored)) return read_one(path);
    for (const std::string& file : cf_files_in(path)) read_one(file);
  }

  std::vector<CfLine> take_lines() { return std::move(lines_); }

 private:
  struct OpenIf {
    SourcePlace place;
    /// Unset if it could not be told, or is inside a part that is skipped.
    std::optional<bool> holds;
    /// Whether it may have come out otherwise at home.
    bool is_in_doubt = false;

    bool skips_in_doubt() const { return is_in_doubt && !holds.value_or(false); }
  };

  void read_one(const std::string& path) {
    const auto is_this = [&](const std::string& open) { return is_same_place(open, path); };
    if (std::ranges::any_of(open_files_, is_this)) fail_at(path, "it includes itself");
    if (open_files_.size() == kMaxIncludeDepth || imported_.files.size() == kMaxFiles ||
        lines_read_ > kMaxLines) {
      fail_at(path, "it is past the limit of {} files, {} lines, or includes {} deep", kMaxFiles,
              kMaxLines, kMaxIncludeDepth);
    }
    const std::vector<std::string> lines = read_source_lines(path, imported_);
    lines_read_ += lines.size();
    open_files_.push_back(path);
    std::vector<OpenIf> ifs;
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      const std::string text = up_to_comment(lines[i]);
      if (trim(text).empty()) continue;
      const CfLine line = cut_up({path, i + 1}, text);
      try {
        take(line, ifs);
      } catch (const Error& error) {
        imported_.leave_out(line.place, line.keyword, error.what());
      }
    }
    for (const OpenIf& open : ifs)
      imported_.warn(open.place, "if", "it has no endif, and so reaches to the end of its file");
    open_files_.pop_back();
  }

  static CfLine cut_up(SourcePlace place, std::string_view text) {
    std::string keyword = lower(take_first_word(text));
    if (keyword == "lang" && lower(text).starts_with("en")) {
      take_first_word(text);
      keyword = lower(take_first_word(text));
    }
    std::ranges::replace(keyword, '-', '_');
    return {std::move(place), with_new_names(keyword), std::string(text)};
  }

  void take(const CfLine& line, std::vector<OpenIf>& ifs) {
    const std::string& keyword = line.keyword;
    const bool counts = ifs.empty() || ifs.back().holds.value_or(false);
    if (keyword == "if" || keyword == "ifplugin") {
      ifs.push_back({line.place});
      if (counts) test(line, ifs.back());
    } else if (keyword == "else" || keyword == "endif") {
      if (ifs.empty()) fail("it has no if");
      if (std::optional<bool>& holds = ifs.back().holds) holds = !*holds;
      if (keyword == "endif") ifs.pop_back();
    } else if (counts) {
      take_counting(line);
    } else if (const auto open = std::ranges::find_if(ifs, &OpenIf::skips_in_doubt);
               open != ifs.end()) {
      fail("it is inside the conditional on line {}", open->place.line);
    }
  }

  void take_counting(const CfLine& line) {
    std::string_view value = line.value;
    if (line.keyword == "include") {
      read(beside(line.place.path, line.value));
    } else if (line.keyword == "loadplugin" || line.keyword == "tryplugin") {
      const std::string name(take_first_word(value));
      if (plugins_.insert(name).second)
        fail("the plugin {} is Perl, which is never run", printable(name));
    } else if (line.keyword == "enable_compat") {
      compatibility_.insert("compat_" + line.value);
    } else {
      lines_.push_back(line);
    }
  }

  void test(const CfLine& line, OpenIf& open) {
    open.is_in_doubt = true;
    Formula formula =
        parse_formula(line.keyword == "if" ? line.value : "plugin(" + line.value + ")");
    unloaded_.clear();
    answer_calls(formula);
    open.holds = is_always(truth_of(evaluate(formula, [](const std::string& name) {
      if (name != "version" && name != "perl_version" && name != "local_tests_only")
        fail("{} is not known here", in_quotes(name));
      const double number = name == "version"        ? kSpamAssassinVersion
                            : name == "perl_version" ? kPerlVersion
                                                     : 0;
      return MetaValue{.number = WeightedSum{number}};
    })));
    open.is_in_doubt = !unloaded_.empty();
    if (open.is_in_doubt) {
      imported_.warn(line.place, line.keyword,
                     fmt::format("{} counts as not loaded, since no loadplugin before it names it",
                                 unloaded_));
    }
  }

  void answer_calls(Formula& formula) {
    if (formula.kind != Formula::Kind::call) {
      for (Formula& operand : formula.operands) answer_calls(operand);
      return;
    }
    const std::string name = formula.operands.front().text;
    if (formula.text != "plugin" && formula.text != "can" && formula.text != "has")
      fail("it calls the function {}", formula.text);
    formula = {.number =
                   (formula.text == "plugin" ? is_loaded(name) : has_feature(name)) ? 1.0 : 0.0};
  }

  bool is_loaded(const std::string& plugin) {
    if (!plugins_.contains(plugin)) unloaded_ = plugin;
    return plugins_.contains(plugin);
  }

  bool has_feature(const std::string& name) {
    const std::size_t gap = std::min(name.rfind("::"), name.size());
    if (name.substr(0, gap) != "Mail::SpamAssassin::Conf") return is_loaded(name.substr(0, gap));
    const std::string feature = name.substr(std::min(gap + 2, name.size()));
    return feature.starts_with("feature_") || feature.starts_with("perl_min_version_") ||
           compatibility_.contains(feature);
  }

  Imported& imported_;
  std::vector<CfLine> lines_;
  std::size_t lines_read_ = 0;
  std::vector<std::string> open_files_;
  std::set<std::string> plugins_;
  std::set<std::string> compatibility_;
  /// A plugin that the conditional in hand asks for in vain.
  std::string unloaded_;
};

}  // namespace

std::vector<CfLine> read_cf_files(std::span<const std::string> paths, Imported& imported) {
  CfReader reader(imported);
  for (const std::string& path : paths) reader.read(path);
  return reader.take_lines();
}

std::string with_new_names(std::string word) {
  for (const auto& [old_name, new_name] :
       {std::pair("whitelist", "welcomelist"), std::pair("blacklist", "blocklist"),
        std::pair("WHITELIST", "WELCOMELIST"), std::pair("BLACKLIST", "BLOCKLIST")}) {
    const std::size_t at = word.find(old_name);
    if (at != std::string::npos) word.replace(at, std::string_view(old_name).size(), new_name);
  }
  return word;
}

}  // namespace riddle
