#include "io/corrections.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace depthscope {

SourceOptions options_for_camera(SourceOptions options, const std::string& name) {
  const Correction own = options.corrections[name];
  options.corrections.clear();
  if (own.depth_scale) options.depth_scale = own.depth_scale;
  if (own.intrinsics) options.intrinsics = own.intrinsics;
  return options;
}

void check_corrected_names(const SourceOptions& options, std::span<const std::string> names,
                           const std::string& address) {
  for (const auto& [name, correction] : options.corrections) {
    if (std::ranges::count(names, name) > 0) continue;
    const char* flag = correction.depth_scale ? "--depth-scale" : "--intrinsics";
    if (names.size() == 1)
      fail("{}: has one camera, which is not named '{}'; give {} without a name", address, name,
           flag);
    fail("{}: the rig has no camera '{}' for {}; {}", address, name, flag, suggest(name, names));
  }
}

}  // namespace depthscope
