#include "core/error.h"
#include "io/live.h"

namespace depthscope {

bool is_live_address(std::string_view address) {
  return address == "-" || address.starts_with("ws://") || address.starts_with("realsense:");
}

std::unique_ptr<LiveSource> open_live(const std::string& address, const SourceOptions& /*options*/,
                                      LiveOptions /*live*/) {
  fail("{}: this build has no live sources; open a recording", address);
}

}  // namespace depthscope
