// Numbers, times and verdicts as the pages word them.
#pragma once

#include <cstddef>
#include <ctime>
#include <span>
#include <string>
#include <string_view>

#include "console/http/templates.h"

namespace riddle::web {

/// `12,345`
std::string grouped(std::size_t number);
/// `1,200 messages`
std::string counted(std::size_t number, std::string_view noun);
/// `+1.50`, `−0.25`
std::string with_sign(double points);
/// `1.50 for spam`, or `0.004 for ham`
std::string vote_for(double vote, std::string_view label);
/// `3 hours ago`
std::string ago(std::time_t time);
/// `09:41` today, and else `3 Feb 09:41`.
std::string short_time(std::time_t time);
/// For an attribute of SVG: `12.50%` for 0.125, and never outside the picture.
std::string position(double share);
/// With a capital and a full stop, since the commands' messages have neither.
std::string as_sentence(std::string_view message);

/// A label with the class that colours it: `{text, tone}`.
View label_badge(std::string_view label);
/// The same for what an action does to a message, such as `Delivered`.
View action_badge(std::string_view action);

struct Choice {
  std::string value;
  std::string text;
};
/// For the options of a `select`: `{value, text, is_chosen}`.
View options_of(std::span<const Choice> choices, std::string_view chosen);

}  // namespace riddle::web
