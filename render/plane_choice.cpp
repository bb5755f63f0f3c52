#include "render/plane_choice.h"

namespace depthscope::render {
namespace {

constexpr std::string_view raw_prefix = "raw_";

// The name of the stream that a field was filtered from. Empty for one that was made from another
// kind.
std::string stream_behind(const Plan& plan, PlaneId plane) {
  const auto is_field = [&](PlaneId id) {
    return id != no_plane && plan.planes[id].kind == Kind::field;
  };
  for (auto pass = plan.passes.rbegin(); pass != plan.passes.rend() && is_field(plane); ++pass)
    if (pass->output == plane) plane = pass->input;
  // The first planes are those of the streams.
  const bool is_stream = is_field(plane) && plane < std::ssize(plan.shape.streams);
  return is_stream ? plan.shape.streams[plane].name : "";
}

}  // namespace

bool is_brightness(const Plan& plan, PlaneId plane) { return !stream_behind(plan, plane).empty(); }

bool names_raw_stream(const Plan& plan, std::string_view name) {
  return name.starts_with(raw_prefix) && plan.shape.find(name.substr(raw_prefix.size())) != nullptr;
}

std::string raw_plane_for(const Plan& plan, PlaneId plane) {
  const Kind kind = plan.planes[plane].kind;
  std::string name(raw_prefix);
  name += kind == Kind::field ? stream_behind(plan, plane) : kind_name(kind);
  return names_raw_stream(plan, name) ? name : "";
}

// Raw colour first, since a chain often blanks or blurs its own outside the mask.
std::string plane_under(const Plan& plan, const Camera& camera) {
  for (const char* name : {"raw_color", "color", "raw_depth", "depth"}) {
    const PlaneId id = plan.find(name);
    if (id == no_plane || plan.planes[id].camera != camera) continue;
    if (plan.planes[id].kind == Kind::color || plan.planes[id].kind == Kind::depth) return name;
  }
  return {};
}

bool can_paint(const Plan& plan, PlaneId plane) {
  return plane != no_plane &&
         (plan.planes[plane].kind == Kind::color || is_brightness(plan, plane));
}

std::string paint_plane(const Plan& plan, const std::string& wish) {
  const std::string prefix(wish.starts_with(raw_prefix) ? raw_prefix : "");
  for (const std::string& name : {wish, prefix + "color", prefix + "infrared"})
    if (can_paint(plan, plan.find(name))) return name;
  return {};
}

std::string raw_paint_plane(const Plan& plan, const std::string& wish) {
  const PlaneId paint = plan.find(wish);
  return paint_plane(plan, is_brightness(plan, paint) ? raw_plane_for(plan, paint) : "raw_color");
}

}  // namespace depthscope::render
