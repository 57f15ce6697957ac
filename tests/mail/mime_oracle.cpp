// Prints what GMime and Gumbo make of each message named on standard input, as a line of JSON.
#include <gmime/gmime.h>
#include <gumbo.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

namespace {

using Json = nlohmann::json;

std::string text_of(const std::string& html);

void add_text(const GumboNode& node, std::string& text) {
  if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_CDATA) text += node.v.text.text;
  if (node.type != GUMBO_NODE_ELEMENT) return;
  const GumboElement& element = node.v.element;
  if (element.tag == GUMBO_TAG_SCRIPT || element.tag == GUMBO_TAG_STYLE ||
      element.tag == GUMBO_TAG_TITLE)
    return;
  std::string inner;
  for (const void* child : std::span(element.children.data, element.children.length)) {
    add_text(*static_cast<const GumboNode*>(child), inner);
  }
  // Mail clients load no frames, and show what is meant for browsers without them.
  const bool is_fallback = element.tag == GUMBO_TAG_IFRAME || element.tag == GUMBO_TAG_NOFRAMES ||
                           element.tag == GUMBO_TAG_NOEMBED;
  text += is_fallback ? text_of(inner) : inner;
}

std::string text_of(const std::string& html) {
  GumboOutput* document = gumbo_parse(html.c_str());
  std::string text;
  add_text(*document->root, text);
  gumbo_destroy_output(&kGumboDefaultOptions, document);
  return text;
}

Json text_part(GMimeTextPart* part) {
  char* decoded = g_mime_text_part_get_text(part);
  const std::string source = decoded == nullptr ? "" : decoded;
  g_free(decoded);
  const bool html =
      g_mime_content_type_is_type(GMIME_OBJECT(part)->content_type, "text", "html") != 0;
  return html ? text_of(source) : source;
}

void add_part(GMimeObject* /*parent*/, GMimeObject* part, gpointer result) {
  Json& json = *static_cast<Json*>(result);
  if (GMIME_IS_MESSAGE_PART(part)) {
    GMimeMessage* attached = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
    if (attached != nullptr) g_mime_message_foreach(attached, add_part, result);
  }
  if (GMIME_IS_TEXT_PART(part)) json["body"].push_back(text_part(GMIME_TEXT_PART(part)));
  if (GMIME_IS_MULTIPART(part)) return;
  const char* name = part->disposition == nullptr
                         ? nullptr
                         : g_mime_object_get_content_disposition_parameter(part, "filename");
  if (name == nullptr) name = g_mime_object_get_content_type_parameter(part, "name");
  if (name != nullptr && *name != '\0') json["attachment.name"].push_back(name);
}

void add_addresses(InternetAddressList* list, Json& into) {
  for (int i = 0; i < internet_address_list_length(list); ++i) {
    InternetAddress* address = internet_address_list_get_address(list, i);
    if (INTERNET_ADDRESS_IS_GROUP(address)) {
      add_addresses(internet_address_group_get_members(INTERNET_ADDRESS_GROUP(address)), into);
    } else {
      into.push_back(internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(address)));
    }
  }
}

Json describe(const std::string& path) {
  Json json = {{"source", path}};
  GMimeStream* stream = g_mime_stream_file_open(path.c_str(), "r", nullptr);
  GMimeParser* parser = g_mime_parser_new_with_stream(stream);
  if (GMimeMessage* message = g_mime_parser_construct_message(parser, nullptr)) {
    if (const char* subject = g_mime_message_get_subject(message))
      json["subject"] = Json::array({subject});
    add_addresses(g_mime_message_get_from(message), json["from"] = Json::array());
    add_addresses(g_mime_message_get_to(message), json["to"] = Json::array());
    add_addresses(g_mime_message_get_cc(message), json["cc"] = Json::array());
    g_mime_message_foreach(message, add_part, &json);
    g_object_unref(message);
  }
  g_object_unref(parser);
  g_object_unref(stream);
  return json;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): a crash is the right report here.
  g_mime_init();
  for (std::string path; std::getline(std::cin, path);) {
    std::cout << describe(path).dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
  }
}
