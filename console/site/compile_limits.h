// Regexes can take many minutes to compile, which must not use up the threads that make pages.
#pragma once

#include <functional>

namespace riddle::web {

/// One runs at a time, for up to 45 seconds. Throws Error past that, or if its turn does not come.
void within_compile_limits(const std::function<void()>& compile);

}  // namespace riddle::web
