#include <algorithm>

#include "core/text.h"
#include "io/dds/listing.h"
#include "io/live.h"
#include "io/live/feed.h"

namespace depthscope {
namespace {

// What follows the scheme, which may be in any letter case.
std::optional<std::string_view> after(std::string_view scheme, std::string_view address) {
  if (lower_case(address.substr(0, scheme.size())) != scheme) return std::nullopt;
  return address.substr(scheme.size());
}

}  // namespace

live::Feed live::feed_for(std::string_view address, const SourceOptions& options) {
  if (address == "-") return pipe_feed(options);
  if (address == "program:" && options.program_feed) return options.program_feed;
  if (const auto rest = after("ws://", address)) return foxglove_feed(*rest, options);
  if (const auto rest = after("realsense:", address)) return realsense_feed(*rest, options);
  if (dds::is_ros2_address(address)) return ros2_feed(address, options);
  if (after("wss://", address)) fail("TLS is not supported; use ws:// through an SSH tunnel");
  fail("is not a live address; use -, ros2:, ws://HOST:PORT or realsense:");
}

bool is_live_address(std::string_view address) {
  return address == "-" || address == "program:" || after("ws://", address) ||
         after("wss://", address) || after("realsense:", address) || dds::is_ros2_address(address);
}

std::vector<std::string> live_cameras(const std::vector<std::string>& addresses,
                                      const SourceOptions& options) {
  const bool may_be_rig = addresses.size() == 1 && dds::is_ros2_address(addresses[0]);
  return may_be_rig ? dds::ros2_cameras(addresses[0], options) : addresses;
}

bool are_live(std::span<const std::string> addresses) {
  if (std::ranges::none_of(addresses, is_live_address)) return false;
  for (const std::string& address : addresses)
    if (!is_live_address(address))
      fail("{}: a recording cannot play in step with a live source; open one or the other",
           address);
  return true;
}

}  // namespace depthscope
