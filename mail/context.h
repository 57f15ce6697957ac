// The state that all stages of the parser share.
#pragma once

#include <cstddef>
#include <utility>

#include "mail/defect.h"
#include "mail/digest.h"
#include "mail/disguise.h"
#include "mail/mime/encoded_words.h"
#include "mail/options.h"

namespace riddle {

/// What the stages that read one message share. It cannot be moved.
struct ParseContext {
  ParseContext(const ParserOptions& parser_options, LimitHandler limit_handler)
      : options(parser_options),
        on_limit(std::move(limit_handler)),
        header_decoder(options.default_charset, defects) {}
  ParseContext(const ParseContext&) = delete;
  ParseContext& operator=(const ParseContext&) = delete;

  const ParserOptions& options;
  LimitHandler on_limit;
  Defects defects;
  Disguises disguises;
  Digest digest;
  HeaderDecoder header_decoder;
  std::size_t parts = 0;
};

}  // namespace riddle
