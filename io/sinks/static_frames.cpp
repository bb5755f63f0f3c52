#include "io/sinks/static_frames.h"

#include <algorithm>
#include <utility>

#include "io/ros/rig_frames.h"
#include "io/support/lines.h"

namespace depthscope::ros {

std::string ros_name(std::string_view text) {
  std::string name = text.empty() || is_digit(text[0]) ? "n" : "";
  for (const char c : text) {
    if (is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'))
      name += c;
    else if (!name.ends_with('_'))
      name += '_';
  }
  return name;
}

StaticFrames::StaticFrames()
    : links_{{std::string(upright_frame), std::string(rig_frame), optical_to_upright}} {}

void StaticFrames::add_camera(const std::string& name, const SourceInfo& source) {
  Member& member = members_.emplace_back(Member{name});
  for (const auto& [stream, camera] : source.shape.streams) {
    if (std::ranges::count(member.views, camera, &Named::camera) > 0) continue;
    const auto own = source.frame_ids.find(stream);
    add_view(member, camera, stream, own == source.frame_ids.end() ? "" : own->second);
  }
}

void StaticFrames::add_world(const Pose& first) {
  constexpr float level = 0.999F;
  if (first.row_x.x > level && first.row_y.y > level)
    links_.push_back(
        {std::string(upright_world_frame), std::string(map_frame), optical_to_upright});
}

std::string StaticFrames::frame_of(size_t camera, const OutputPlane& plane) {
  Member& member = members_.at(camera);
  auto view = std::ranges::find(member.views, plane.camera, &Named::camera);
  // A plane that was resized or undistorted is still seen from the same place.
  if (view == member.views.end())
    view = std::ranges::find(member.views, plane.camera.to_rig,
                             [](const Named& one) { return one.camera.to_rig; });
  return view != member.views.end() ? view->frame : add_view(member, plane.camera, plane.name, "");
}

std::span<const FrameLink> StaticFrames::take_news() {
  if (std::exchange(taken_, links_.size()) == links_.size()) return {};
  return links_;
}

std::string StaticFrames::add_view(Member& member, const Camera& camera, const std::string& stream,
                                   std::string own_name) {
  const auto is_taken = [&](const std::string& name) {
    return name.empty() || name == map_frame || name == upright_frame ||
           name == upright_world_frame || std::ranges::count(links_, name, &FrameLink::child) > 0;
  };
  const bool is_its_own_already = std::ranges::any_of(member.views, [&](const Named& view) {
    return view.frame == own_name && view.camera.to_rig == camera.to_rig;
  });
  std::string name = std::move(own_name);
  if (!is_its_own_already) {
    for (int n = 1; is_taken(name); ++n)
      name = ros_name(fmt::format("{}_{}_{}_optical_frame", member.name, stream,
                                  n > 1 ? std::to_string(n) : ""));
    links_.push_back({std::string(rig_frame), name, camera.to_rig});
  }
  member.views.push_back({camera, name});
  return name;
}

}  // namespace depthscope::ros
