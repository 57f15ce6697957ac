#include "base/strings.h"
#include "cli/command.h"
#include "cli/output/output.h"
#include "rules/explain/drawing.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace {

class Show : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.list({"FILE", "FILE", "A rule file"}, paths_);
    arguments.list({"-r,--rules", "FILE", "The same as FILE"}, paths_);
    arguments.flag("--tree", "Show a list as the tree that decides the same", as_tree_);
    arguments.add({"--format", "FORMAT", "text (the default), or dot for Graphviz"}, false,
                  [this](const std::string& format) {
                    if (format != "text" && format != "dot")
                      fail("{} is neither text nor dot", in_quotes(format));
                    as_dot_ = format == "dot";
                  });
    arguments.flag("--dot", "The same as --format dot", as_dot_);
    arguments.examples(
        "  riddle show learned.yaml\n"
        "  riddle show --tree --dot learned.yaml | dot -Tsvg > tree.svg");
  }

  int run() override {
    if (paths_.empty()) throw UsageError("name a rule file");
    for (RuleSet& set : load_rules(paths_)) {
      if (as_tree_) {
        print(draw_tree(std::move(set)));
      } else {
        print(as_dot_ ? rules_as_dot(set) : rules_as_text(set));
      }
    }
    return kSuccess;
  }

 private:
  std::string draw_tree(RuleSet set) const {
    if (set.mode == Mode::vote) fail_at(set.path, "a vote is not a tree; leave out --tree");
    const Matcher matcher({std::move(set)});
    const DecisionTree tree = tree_of_list(matcher);
    return (as_dot_ ? tree_as_dot : tree_as_text)(tree, matcher.sets().front());
  }

  std::vector<std::string> paths_;
  bool as_tree_ = false;
  bool as_dot_ = false;
};

}  // namespace

std::unique_ptr<Command> make_show() { return std::make_unique<Show>(); }

}  // namespace riddle
