// What any filter must pay: reading the files, or answering an MTA.
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <span>
#include <thread>

#include "base/net/sockets.h"
#include "daemon/milter/milter_wire.h"
#include "daemon/milter/negotiation.h"

namespace riddle {
namespace {

using Buffer = std::array<char, 1 << 16>;

void read_files(std::span<char*> folders) {
  Buffer buffer{};
  std::size_t bytes = 0;
  for (const char* folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      const Descriptor file = open_for_reading(entry.path());
      while (const std::size_t size = read_some(file.get(), buffer.data(), buffer.size(), folder)) {
        bytes += size;
      }
    }
  }
  fmt::print("{} bytes\n", bytes);
}

constexpr std::uint32_t kStepsSpared =
    SMFIP_NR_CONN | SMFIP_NR_HELO | SMFIP_NODATA | SMFIP_NOEOH | SMFIP_NR_BODY;

// Asks for the same stages as riddle does with learned rules, and lets everything pass.
void answer(const Packet& packet, std::string& out) {
  constexpr std::array kUnanswered{SMFIC_MACRO, SMFIC_CONNECT, SMFIC_HELO, SMFIC_HEADER,
                                   SMFIC_BODY,  SMFIC_ABORT,   SMFIC_QUIT};
  if (packet.command == SMFIC_OPTNEG) {
    PacketWriter(out, SMFIC_OPTNEG)
        .number(SMFI_PROT_VERSION)
        .number(0)
        .number(kStepsWanted | kStepsSpared);
  } else if (std::ranges::count(kUnanswered, packet.command) == 0) {
    PacketWriter(out, SMFIR_CONTINUE).bytes({});
  }
}

void serve_connection(const Descriptor& socket) {
  Buffer buffer{};
  PacketReader reader(1 << 20);
  for (ssize_t size = 0; (size = ::recv(socket.get(), buffer.data(), buffer.size(), 0)) > 0;) {
    std::string_view input(buffer.data(), size);
    std::string out;
    while (const auto packet = reader.next(input)) answer(*packet, out);
    if (const int on = 1; out.empty()) {
      ::setsockopt(socket.get(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
    } else {
      ::send(socket.get(), out.data(), out.size(), MSG_NOSIGNAL);
    }
  }
}

void serve_nothing(const char* address) {
  const Listener listener(parse_socket_address(address));
  for (pollfd waiting{listener.descriptor(), POLLIN}; ::poll(&waiting, 1, -1) > 0;) {
    std::thread(serve_connection, Descriptor(::accept(waiting.fd, nullptr, nullptr))).detach();
  }
}

}  // namespace
}  // namespace riddle

int main(int count, char** words) try {
  const std::span arguments(words, count);
  const std::string_view task = count > 2 ? arguments[1] : "";
  if (task == "read") {
    riddle::read_files(arguments.subspan(2));
  } else if (task == "milter") {
    riddle::serve_nothing(arguments[2]);
  } else {
    riddle::fail("usage: floor read FOLDER... | floor milter SOCKET");
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
