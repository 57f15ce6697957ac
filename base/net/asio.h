// The parts of Boost.Asio that the daemon uses. They are slow to compile: include this sparingly.
#pragma once

// Boost 1.74 needs this first under C++20.
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

namespace riddle {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

}  // namespace riddle
