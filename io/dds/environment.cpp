#include "io/dds/environment.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope::dds {
namespace {

enum class Range { off, localhost, subnet, system_default };

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

uint32_t chosen_domain() {
  constexpr int64_t last = 232;  // the ports of any later one are past 65535
  const std::string text = variable("ROS_DOMAIN_ID");
  const int64_t domain = text.empty() ? 0 : to_integer(text).value_or(-1);
  if (domain < 0 || domain > last)
    fail("ROS_DOMAIN_ID is '{}'; set it to a whole number from 0 to {}", text, last);
  return domain;
}

// As in rcl, a value that is not understood stays on this machine.
Range chosen_range(Environment& environment) {
  const std::string text = variable("ROS_AUTOMATIC_DISCOVERY_RANGE");
  if (text.empty() || text == "SUBNET") return Range::subnet;
  if (text == "SYSTEM_DEFAULT") return Range::system_default;
  environment.limit = "ROS_AUTOMATIC_DISCOVERY_RANGE=" + text;
  if (text == "OFF") return Range::off;
  if (text != "LOCALHOST")
    environment.warnings.push_back(fmt::format(
        "{} is not OFF, LOCALHOST, SUBNET or SYSTEM_DEFAULT, so it is taken as LOCALHOST",
        environment.limit));
  return Range::localhost;
}

std::string static_peers() {
  const std::string list = variable("ROS_STATIC_PEERS");
  std::string peers;
  for (const std::string_view peer : split(list, "; ")) {
    if (!std::ranges::all_of(peer, [](unsigned char c) {
          return std::isalnum(c) != 0 || std::string_view(".-_:[]").find(c) != std::string::npos;
        }))
      fail("ROS_STATIC_PEERS holds '{}'; give hosts or addresses, with ; between them", peer);
    peers += fmt::format(R"(<Peer Address="{}"/>)", peer);
  }
  return peers;
}

std::string discovery_settings(Range range, std::string peers) {
  if (range == Range::system_default) return {};
  // Multicast is for discovery alone: images sent that way would reach every host, and swamp Wi-Fi.
  std::string general =
      fmt::format("<AllowMulticast>{}</AllowMulticast>", range == Range::subnet ? "spdp" : "false");
  // Without multicast alone, a node elsewhere that asked by address would still be answered.
  if (range == Range::off || (range == Range::localhost && peers.empty()))
    general += R"(<Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>)";
  if (range == Range::localhost) peers += R"(<Peer Address="127.0.0.1"/>)";
  // Peers that use no multicast look for each other at the ports of numbered participants.
  const std::string discovery =
      range == Range::off
          ? fmt::format("<Tag>ros_discovery_off_{}</Tag>", getpid())
          : fmt::format(
                "<ParticipantIndex>auto</ParticipantIndex>"
                "<MaxAutoParticipantIndex>99</MaxAutoParticipantIndex><Peers>{}</Peers>",
                peers);
  return fmt::format("<General>{}</General><Discovery>{}</Discovery>", general, discovery);
}

void note_what_is_not_spoken(std::vector<std::string>& warnings) {
  if (variable("ROS_SECURITY_ENABLE") == "true") {
    if (variable("ROS_SECURITY_STRATEGY") == "Enforce")
      fail("ROS_SECURITY_STRATEGY is Enforce, and depthscope has no DDS security; use a bridge");
    warnings.emplace_back("ROS_SECURITY_ENABLE is set, but this node is not secured");
  }
  if (contains(variable("RMW_IMPLEMENTATION"), "zenoh"))
    warnings.emplace_back("rmw_zenoh is not spoken, so only nodes that use DDS are seen");
  if (!variable("ROS_DISCOVERY_SERVER").empty())
    warnings.emplace_back(
        "a discovery server is not spoken, so nodes that use ROS_DISCOVERY_SERVER are not seen");
}

}  // namespace

Environment read_environment() {
  Environment environment{chosen_domain()};
  note_what_is_not_spoken(environment.warnings);
  std::string discovery;
  if (variable("ROS_LOCALHOST_ONLY") == "1") {
    environment.limit = "ROS_LOCALHOST_ONLY=1";
    discovery = discovery_settings(Range::localhost, "");
  } else {
    discovery = discovery_settings(chosen_range(environment), static_peers());
  }
  // An image comes as one burst, which the usual 1 MiB of a socket cannot hold. Some readers assume
  // other defaults of QoS than the standard's, and Fast DDS sees an endpoint go only by its key
  // hash.
  environment.configuration = fmt::format(
      "<CycloneDDS><Domain>{}"
      "<Compatibility><ExplicitlyPublishQosSetToDefault>true</ExplicitlyPublishQosSetToDefault>"
      "</Compatibility><Internal>"
      R"(<SocketReceiveBufferSize max="32 MiB"/>)"
      "<MaxSampleSize>256 MiB</MaxSampleSize><NackDelay>10 ms</NackDelay>"
      "<GenerateKeyhash>true</GenerateKeyhash><WriterLingerDuration>0 s</WriterLingerDuration>"
      "</Internal></Domain></CycloneDDS>,{}",
      discovery, variable("CYCLONEDDS_URI"));
  if (const std::string release = lower_case(variable("ROS_DISTRO")); !release.empty())
    environment.gid_bytes = release == "foxy" || release == "galactic" || release == "humble"
                                ? early_gid_bytes
                                : later_gid_bytes;
  return environment;
}

}  // namespace depthscope::dds
