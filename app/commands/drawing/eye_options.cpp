#include "app/commands/drawing/eye_options.h"

#include "app/commands/options.h"
#include "core/error.h"
#include "io/poses/pose_text.h"

namespace depthscope {
namespace {

Pose parse_eye(const std::string& text) {
  const std::vector<double> matrix =
      parse_numbers(text, ',', 16, "give the 16 numbers of a camera-to-rig matrix, row by row");
  try {
    return pose_from_matrix(matrix);
  } catch (const Error& error) {
    throw UsageError(fmt::format("it {}", error.what()));
  }
}

Camera parse_lens(const std::string& text) {
  const std::string advice =
      "give FX,FY,CX,CY in pixels, with FX and FY from 1 to a million, such as 525,525,319.5,239.5";
  const std::vector<double> numbers = parse_numbers(text, ',', 4, advice);
  const auto within = [&](size_t index, double least) {
    if (numbers[index] < least || numbers[index] > 1e6) throw UsageError(advice);
    return static_cast<float>(numbers[index]);
  };
  return {.fx = within(0, 1), .fy = within(1, 1), .cx = within(2, -1e6), .cy = within(3, -1e6)};
}

}  // namespace

void EyeOptions::add_to(Command& command) {
  command.option("--eye", "M11,...,M44", "The pose to look from in 3D: camera to rig, row by row",
                 [this](const std::string& text) { pose = parse_eye(text); });
  command.option("--lens", "FX,FY,CX,CY", "Its lens, in the picture's pixels",
                 [this](const std::string& text) { lens = parse_lens(text); });
}

Camera EyeOptions::applied_to(Camera eye) const {
  eye.to_rig = pose.value_or(eye.to_rig);
  if (!lens) return eye;
  return {eye.size, lens->fx, lens->fy, lens->cx, lens->cy, {}, eye.to_rig};
}

}  // namespace depthscope
