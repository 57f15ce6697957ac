#include "console/http/templates.h"

#include <kainjow/mustache.hpp>

#include "base/error.h"
#include "base/strings.h"
#include "console/http/files.h"
#include "mail/text/charset.h"

namespace riddle::web {
namespace {

namespace mustache = kainjow::mustache;

mustache::data to_data(const View& view) {
  if (view.is_null() || view.is_boolean()) return {view == true};
  if (view.is_number()) return {view.dump()};
  if (!view.is_structured()) {
    const std::string text = view.is_binary()
                                 ? std::string(view.get_binary().begin(), view.get_binary().end())
                                 : printable(view.get_ref<const std::string&>());
    return text.empty() ? mustache::data(false) : mustache::data(text);
  }
  mustache::data data(view.is_array() ? mustache::data::type::list : mustache::data::type::object);
  for (const auto& item : view.items()) {
    if (view.is_array()) {
      data.push_back(to_data(item.value()));
    } else {
      data[item.key()] = to_data(item.value());
    }
  }
  return data;
}

}  // namespace

View verbatim(std::string_view text) {
  const std::string valid = valid_utf8(text);
  return View::binary(std::vector<std::uint8_t>(valid.begin(), valid.end()));
}

std::string render_page(std::string_view name, const View& view) {
  mustache::data data = to_data(view);
  // The library looks for partials among the data. No key of a view has a slash.
  for (const auto& [path, text] : built_in_files())
    data[std::string(path)] = mustache::partial([content = text] { return std::string(content); });
  data["templates/PAGE"] = std::string(built_in_files().at(fmt::format("templates/{}.html", name)));
  mustache::mustache layout(std::string(built_in_files().at("templates/layout.html")));
  std::string page = layout.render(data);
  if (!layout.is_valid())
    throw std::logic_error(fmt::format("{}: {}", name, layout.error_message()));
  return page;
}

}  // namespace riddle::web
