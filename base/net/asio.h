// The parts of Boost.Asio that we use. They are slow to compile: include this sparingly.
#pragma once

// Boost 1.74 needs this first under C++20.
#include <utility>

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

namespace riddle {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

/// TCP and unix sockets alike.
using Protocol = asio::generic::stream_protocol;
using Socket = Protocol::socket;
using ListeningSocket = asio::basic_socket_acceptor<Protocol>;

}  // namespace riddle
