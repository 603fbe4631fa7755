#include "bootstrap/tcp.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/error.hpp"
#include "core/parse.hpp"

namespace isomem::tcp {
namespace {

const sockaddr* generic(const Address& address) {
  return reinterpret_cast<const sockaddr*>(&address.storage);
}

Address copy_of(const sockaddr& found) {
  Address address{};
  std::memcpy(&address.storage, &found,
              found.sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6));
  return address;
}

Descriptor new_socket(const Address& address) {
  return Descriptor(check_system(socket(address.storage.sin6_family, SOCK_STREAM | SOCK_CLOEXEC, 0),
                                 "create a TCP socket"));
}

bool admits(std::string_view list, std::string_view name) {
  const auto take = [&list](char mark) {
    const bool marked = list.starts_with(mark);
    list.remove_prefix(marked ? 1 : 0);
    return marked;
  };
  const bool inverted = take('^');
  const bool whole = take('=');
  return inverted != std::ranges::any_of(parse_list(list), [&](std::string_view entry) {
           return whole ? name == entry : name.starts_with(entry);
         });
}

}  // namespace

std::string Address::text() const {
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(generic(*this), sizeof storage, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return fmt::format("{} port {}", host.data(), ntohs(storage.sin6_port));
}

Address address_of_interface(std::string_view list, int family) {
  ifaddrs* first = nullptr;
  check_system(getifaddrs(&first), "list the network interfaces");
  const Owned<ifaddrs> interfaces(first, freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    const bool usable = each->ifa_addr != nullptr && each->ifa_addr->sa_family == family &&
                        (each->ifa_flags & IFF_UP) != 0;
    if (usable && admits(list, each->ifa_name)) return copy_of(*each->ifa_addr);
  }
  throw Error(
      NVSHMEMX_ERROR_INVALID_VALUE,
      "no interface that NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME={} admits is up with an {} address; "
      "`ip address` lists them",
      list, family == AF_INET ? "AF_INET" : "AF_INET6");
}

Address resolve(std::string_view text) {
  const std::size_t colon = std::min(text.rfind(':'), text.size());
  std::string host(text.substr(0, colon));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  const long long port = parse_integer(text.substr(std::min(colon + 1, text.size()))).value_or(0);
  addrinfo* first = nullptr;
  if (port < 1 || port > UINT16_MAX ||
      getaddrinfo(host.c_str(), std::to_string(port).c_str(), nullptr, &first) != 0) {
    throw Error(
        NVSHMEMX_ERROR_INVALID_VALUE,
        "NVSHMEM_BOOTSTRAP_UID_SESSION_ID={} names no address; set it to host:port or [IPv6]:port",
        text);
  }
  const Owned<addrinfo> found(first, freeaddrinfo);
  return copy_of(*found->ai_addr);
}

Descriptor listen_at(Address& address) {
  Descriptor listener = new_socket(address);
  const std::string action = "listen at " + address.text();
  const int reuse = 1;
  socklen_t size = sizeof address.storage;
  check_system(setsockopt(listener.number(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse),
               action);
  check_system(bind(listener.number(), generic(address), size), action);
  check_system(listen(listener.number(), SOMAXCONN), action);
  check_system(getsockname(listener.number(), reinterpret_cast<sockaddr*>(&address.storage), &size),
               action);
  return listener;
}

Descriptor connect_to(const Address& address) {
  Descriptor socket = new_socket(address);
  const auto result =
      TEMP_FAILURE_RETRY(connect(socket.number(), generic(address), sizeof address.storage));
  if (result < 0 && errno == ECONNREFUSED) return {};
  check_system(result, "connect to " + address.text());
  return socket;
}

bool send_all(const Descriptor& socket, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto sent =
        TEMP_FAILURE_RETRY(send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    bytes = bytes.subspan(sent);
  }
  return true;
}

bool receive_all(const Descriptor& socket, std::span<std::byte> bytes, Deadline deadline) {
  constexpr int kSliceMs = 1000;
  while (!bytes.empty() && Deadline::clock::now() < deadline) {
    pollfd watched{socket.number(), POLLIN, 0};
    if (poll(&watched, 1, kSliceMs) <= 0) continue;
    const auto received = recv(socket.number(), bytes.data(), bytes.size(), 0);
    if (received <= 0) break;
    bytes = bytes.subspan(received);
  }
  return bytes.empty();
}

}  // namespace isomem::tcp
