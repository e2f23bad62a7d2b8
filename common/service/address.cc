#include "common/service/address.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <arpa/inet.h>
#include <sys/un.h>

#include <algorithm>

namespace cumulo {
namespace {

absl::Status BadAddress(const std::string& text, const std::string& advice) {
  return absl::InvalidArgumentError(
      absl::StrCat("'", absl::Utf8SafeCHexEscape(text), "' is no address; ", advice));
}

bool IsHostName(absl::string_view host) {
  return !host.empty() && std::ranges::all_of(host, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
  });
}

bool ParseIpv6(const std::string& host, in6_addr& address) {
  return inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

}  // namespace

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  absl::string_view rest = absl::StripAsciiWhitespace(text);
  Address address;
  if (absl::ConsumePrefix(&rest, "unix:")) {
    constexpr size_t kLongest = sizeof(sockaddr_un::sun_path) - 1;
    // gRPC reads the address as a URI, in which these three have a meaning.
    if (rest.empty() || rest.size() > kLongest || rest.find_first_of("%?#") != rest.npos) {
      return BadAddress(text, absl::StrCat("give a socket's path of 1 to ", kLongest,
                                           " bytes, without %, ? or #"));
    }
    address.socket_path = std::string(rest);
    return address;
  }
  const size_t colon = rest.rfind(':');
  absl::string_view host = rest.substr(0, colon);
  const bool bracketed = absl::StartsWith(host, "[") && absl::EndsWith(host, "]");
  address.host = absl::AsciiStrToLower(bracketed ? host.substr(1, host.size() - 2) : host);
  in6_addr ipv6{};
  if (colon == rest.npos || !(bracketed ? ParseIpv6(address.host, ipv6) : IsHostName(host)) ||
      !absl::SimpleAtoi(rest.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return BadAddress(text, "write HOST:PORT, such as 127.0.0.1:50051, or unix:PATH");
  }
  return address;
}

bool Address::is_local() const {
  if (is_unix() || host == "localhost") return true;
  if (in_addr ipv4{}; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET;
  }
  in6_addr ipv6{};
  return ParseIpv6(host, ipv6) && IN6_IS_ADDR_LOOPBACK(&ipv6);
}

std::string Address::ToString() const {
  if (is_unix()) return "unix:" + socket_path;
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

}  // namespace cumulo
