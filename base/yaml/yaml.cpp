#include "base/yaml/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/strings.h"

namespace riddle {
namespace {

using NodeKind = YamlNode::Kind;
constexpr auto kNone = std::string_view::npos;

// What the tree may weigh with its aliases written out, a node counting as 8 bytes.
constexpr std::size_t kMaxWeight = 4 * (kMaxYamlMegabytes << 20);
constexpr std::size_t kNodeWeight = 8;

// A fault after which nothing more of the file can be trusted.
struct Fatal {
  std::size_t position;
  std::string message;
};

// Turns byte positions, which mostly come in rising order, into lines and columns.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  Location at(std::size_t position) {
    position = std::min(position, text_.size());
    if (position < position_) *this = Locator(text_);
    for (; position_ < position; ++position_) {
      if (!is_utf8_tail(text_[position_])) ++where_.column;
      if (text_[position_] == '\n') where_ = {where_.line + 1, 1};
    }
    return where_;
  }

 private:
  std::string_view text_;
  std::size_t position_ = 0;
  Location where_{1, 1};
};

std::string_view line_around(std::string_view text, std::size_t position) {
  position = std::min(position, text.size());
  text.remove_prefix(position == 0 ? 0 : text.rfind('\n', position - 1) + 1);
  return text.substr(0, text.find('\n'));
}

std::string too_deep() {
  return fmt::format("nested deeper than the limit of {} levels", kMaxYamlDepth);
}

// yaml-cpp reads ahead to the end of all open brackets before it reports the first one.
void refuse_endless_brackets(std::string_view text) {
  constexpr std::size_t kMoreThanAnyTextHas = 10'000;
  std::size_t open = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '[' || text[i] == '{') {
      if (++open > kMoreThanAnyTextHas) throw Fatal{i, too_deep()};
    } else if ((text[i] == ']' || text[i] == '}') && open > 0) {
      --open;
    }
  }
}

// A quote left open ends at some later quote, or at the end of the file. Either way it takes in a
// line that is indented no more than its own, which YAML forbids and yaml-cpp allows.
void require_closed_quote(std::string_view text, std::size_t open) {
  const char quote = text[open];
  std::size_t indent = kNone;
  for (std::size_t i = open + 1; i < text.size(); ++i) {
    if (text[i] == '\n') {
      const std::size_t next = text.find_first_not_of(' ', i + 1);
      if (indent == kNone) indent = line_around(text, open).find_first_not_of(" -");
      if (next == kNone || (text[next] != '\n' && next - i - 1 <= indent)) break;
    } else if (quote == '"' ? text[i] == '\\' && text.substr(i + 1, 1) != "\n"
                            : text.substr(i, 2) == "''") {
      ++i;
    } else if (text[i] == quote) {
      return;
    }
  }
  throw Fatal{open, fmt::format("this quote is not closed; add the closing {}", quote)};
}

std::string explain_syntax_error(std::string_view text, const YAML::Exception& error) {
  const std::string_view line = line_around(text, std::max(error.mark.pos, 0));
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  std::string_view hint = "check the indentation, and quote text that has any of : , # [ ] { }";
  if (contains(indent, "\t")) {
    hint = "indent with spaces, not tabs";
  } else if (line.starts_with("```")) {
    hint = "remove the ``` lines, which are Markdown";
  } else if (contains(text.substr(0, line.end() - text.begin()), ":\u00a0") ||
             contains(line, "\u00a0")) {
    hint = "a no-break space stands here or above, and YAML takes it for text; type a plain space";
  } else if (contains(error.msg, "escape") || contains(error.msg, "hex number")) {
    hint = "put text with backslashes in 'single quotes'";
  } else if (contains(error.msg, "anchor") || contains(error.msg, "alias")) {
    hint = "quote text that starts with * or &";
  } else if (contains(error.msg, "flow")) {
    hint = "close the bracket, and quote text that has any of : , # ? [ ] { }";
  }
  return fmt::format("not valid YAML ({}); {}", error.msg, hint);
}

class NodeBuilder : public YAML::EventHandler {
 public:
  NodeBuilder(std::string_view text, const std::string& path, std::deque<YamlNode>& nodes,
              Diagnostics& diagnostics)
      : text_(text), path_(path), nodes_(nodes), diagnostics_(diagnostics), locator_(text) {}

  const YamlNode* root() const { return root_; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On some input yaml-cpp starts empty documents without end.
    if (++documents_ > 4) throw Fatal{position(mark), "not valid YAML; remove the stray text"};
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // yaml-cpp drops the spelling of a null. For a missing value, `mark` is at the next token.
    const std::string_view rest = text_.substr(position(mark), 5);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n,]}:"));
    const bool typed = (word == "~" || equals_ignoring_case(word, "null")) &&
                       (expects_key() || !rest.ends_with(':'));
    YamlNode& node = create(typed ? NodeKind::scalar : NodeKind::empty, mark, "");
    if (typed) node.text = word;
    if (!typed && !open_.empty() && open_.back().key != nullptr)
      node.where = open_.back().key->where;
    attach({&node, kNodeWeight, 0}, anchor, mark);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode& node = create(NodeKind::scalar, mark, tag);
    node.text = value;
    node.quoted = tag != "?";
    std::size_t start = position(mark);
    if (anchor != YAML::NullAnchor) start = text_.find_first_not_of(' ', text_.find(' ', start));
    if (node.quoted && start < text_.size() && is_one_of(text_[start], "'\"")) {
      require_closed_quote(text_, start);
    }
    // yaml-cpp writes these two escapes as Latin-1.
    if (utf8_prefix(value) != value.size()) {
      throw Fatal{start, R"(write \u00a0 for \_ and \u0085 for \N)"};
    }
    attach({&node, kNodeWeight + value.size(), 0}, anchor, mark);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Fatal{position(mark), "this alias is inside what it names"};
    weight_ += found->second.weight;
    if (weight_ > kMaxWeight) {
      throw Fatal{
          position(mark),
          fmt::format("aliases expand past the limit of {} MB; use a list file", kMaxWeight >> 20)};
    }
    if (open_.size() + found->second.height > kMaxYamlDepth)
      throw Fatal{position(mark), too_deep()};
    attach(found->second, YAML::NullAnchor, mark);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    begin(NodeKind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    begin(NodeKind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

 private:
  struct Subtree {
    const YamlNode* node;
    std::size_t weight;
    std::size_t height;
  };

  struct Open {
    YamlNode* node;
    YAML::anchor_t anchor;
    YAML::Mark mark;
    std::size_t weight = kNodeWeight;
    std::size_t height = 1;
    const YamlNode* key = nullptr;
    std::map<std::string_view, std::uint32_t> key_lines;
  };

  std::size_t position(const YAML::Mark& mark) const {
    return std::min<std::size_t>(std::max(mark.pos, 0), text_.size());
  }

  bool expects_key() const {
    return !open_.empty() && open_.back().node->kind == NodeKind::map &&
           open_.back().key == nullptr;
  }

  YamlNode& create(NodeKind kind, const YAML::Mark& mark, const std::string& tag) {
    const bool plain = tag.empty() || tag == "?" || tag == "tag:yaml.org,2002:str";
    if (!plain && text_.substr(position(mark)).starts_with('!')) {
      throw Fatal{position(mark), "YAML takes this for a tag; quote text that starts with !"};
    }
    return nodes_.emplace_back(YamlNode{.kind = kind, .where = locator_.at(position(mark))});
  }

  void begin(NodeKind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    if (open_.size() == kMaxYamlDepth) throw Fatal{position(mark), too_deep()};
    open_.push_back({&create(kind, mark, tag), anchor, mark});
  }

  void end() {
    const Open closed = std::move(open_.back());
    open_.pop_back();
    attach({closed.node, closed.weight, closed.height}, closed.anchor, closed.mark);
  }

  void attach(Subtree child, YAML::anchor_t anchor, const YAML::Mark& mark) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = child;
    if (open_.empty()) {
      if (child.node->kind == NodeKind::empty) return;
      if (root_ != nullptr) {
        throw Fatal{position(mark),
                    "a second YAML document starts here; check the indentation, "
                    "and remove any --- line above"};
      }
      root_ = child.node;
      return;
    }
    Open& parent = open_.back();
    parent.weight += child.weight;
    parent.height = std::max(parent.height, child.height + 1);
    if (parent.node->kind == NodeKind::list) {
      parent.node->items.push_back(child.node);
    } else if (parent.key == nullptr) {
      parent.key = child.node;
    } else {
      add_entry(parent, *std::exchange(parent.key, nullptr), *child.node);
    }
  }

  void add_entry(Open& map, const YamlNode& key, const YamlNode& value) {
    if (key.kind != NodeKind::scalar) {
      diagnostics_.error(path_, key.where, "a key is missing here, or is not plain text");
    } else if (const auto [first, added] = map.key_lines.emplace(key.text, key.where.line); added) {
      map.node->entries.emplace_back(&key, &value);
    } else {
      diagnostics_.error(path_, key.where,
                         fmt::format("duplicate key {}, first on line {}; remove one, or start a "
                                     "new list item with -",
                                     in_quotes(key.text), first->second));
    }
  }

  std::string_view text_;
  const std::string& path_;
  std::deque<YamlNode>& nodes_;
  Diagnostics& diagnostics_;
  Locator locator_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
  std::size_t weight_ = 0;
  std::size_t documents_ = 0;
  const YamlNode* root_ = nullptr;
};

}  // namespace

const YamlNode* YamlNode::find(std::string_view key) const {
  for (const auto& [name, value] : entries) {
    if (name->text == key) return value;
  }
  return nullptr;
}

const YamlNode* YamlNode::find_filled(std::string_view key) const {
  const YamlNode* value = find(key);
  return value == nullptr || value->kind == NodeKind::empty ? nullptr : value;
}

YamlDocument::YamlDocument(const std::string& text, const std::string& path,
                           Diagnostics& diagnostics) {
  NodeBuilder builder(text, path, nodes_, diagnostics);
  try {
    refuse_endless_brackets(text);
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
    root_ = builder.root();
    if (root_ == nullptr) {
      diagnostics.error(path, {1, 1}, "the file is empty; it should start with \"version: 1\"");
    }
  } catch (const Fatal& fatal) {
    diagnostics.error(path, Locator(text).at(fatal.position), fatal.message);
  } catch (const YAML::Exception& error) {
    diagnostics.error(path, Locator(text).at(std::max(error.mark.pos, 0)),
                      explain_syntax_error(text, error));
  }
}

}  // namespace riddle
