#include "app/commands/model_options.h"

#include "app/commands/options.h"

namespace depthscope {
namespace {

float parse_voxel(const std::string& text) {
  using fusion::Settings;
  const auto metres = static_cast<float>(parse_positive(text));
  if (metres < Settings::least_voxel_m || metres > Settings::most_voxel_m)
    throw UsageError(fmt::format("give metres from {} to {}, such as 0.01 for a centimetre",
                                 Settings::least_voxel_m, Settings::most_voxel_m));
  return metres;
}

fusion::Box parse_crop(const std::string& text) {
  const std::string advice =
      "give the least x, y and z and then the greatest, in metres, such as -1,-1,0.5,1,1,2";
  const std::vector<double> given = parse_numbers(text, ',', 6, advice);
  const std::vector<float> at(given.begin(), given.end());
  if (at[0] >= at[3] || at[1] >= at[4] || at[2] >= at[5]) throw UsageError(advice);
  return {{at[0], at[1], at[2]}, {at[3], at[4], at[5]}};
}

}  // namespace

void add_model_options(Command& command, fusion::Settings& settings) {
  command.option("--voxel", "M",
                 fmt::format("The size of the model's voxels; default {}", settings.voxel_m),
                 [&settings](const std::string& text) { settings.voxel_m = parse_voxel(text); });
  command.option("--crop", "X0,Y0,Z0,X1,Y1,Z1", "Fuse only this box of the world, in metres",
                 [&settings](const std::string& text) { settings.crop = parse_crop(text); });
  command.option("--memory", "MB",
                 fmt::format("The budget for voxels; default {}", settings.budget_mb),
                 [&settings](const std::string& text) {
                   settings.budget_mb =
                       static_cast<int>(parse_integer(text, 1, fusion::Settings::most_budget_mb));
                 });
}

}  // namespace depthscope
