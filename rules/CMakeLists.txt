add_library(riddle_rules STATIC
  classify.cpp condition_loader.cpp condition_tester.cpp decision_tree.cpp diagnostics.cpp drawing.cpp examples.cpp explain.cpp
  feasibility.cpp handling.cpp lint.cpp list_file.cpp matcher.cpp network.cpp operand.cpp
  pattern_set.cpp phrase_index.cpp rule.cpp rule_diff.cpp rule_loader.cpp rule_writer.cpp scan.cpp
  set_analysis.cpp short_literals.cpp solver.cpp value_index.cpp verdict.cpp yaml.cpp yaml_reader.cpp)
target_link_libraries(riddle_rules PUBLIC riddle_mail PRIVATE yaml-cpp PkgConfig::hyperscan)
