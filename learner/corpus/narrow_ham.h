// Ham that is all of one kind, so that any other mail would look like spam for being unlike it.
#pragma once

#include "learner/corpus/corpus.h"

namespace riddle {

constexpr std::string_view kNarrowHamWarning =
    "the ham is narrow: nearly all of it is from one mailing list or domain, or none of it is "
    "HTML. Newsletters and other mail unlike it may be called spam, so boost learns only words, "
    "and lets more spam through; add ham of all kinds";

/// Whether nearly all ham is from one mailing list or domain, or next to none of it is HTML while
/// much of the spam is.
bool has_narrow_ham(const Corpus& corpus);

}  // namespace riddle
