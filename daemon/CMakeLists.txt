add_library(riddle_daemon STATIC
  asio_engine.cpp file_watch.cpp live_message.cpp load.cpp log.cpp milter_client.cpp milter_session.cpp milter_wire.cpp
  reloader.cpp serve.cpp sockets.cpp tagging.cpp transaction.cpp)
target_include_directories(riddle_daemon SYSTEM PRIVATE ${MILTER_INCLUDE_DIR})
target_link_libraries(riddle_daemon PUBLIC riddle_config PRIVATE Boost::headers spdlog::spdlog)
