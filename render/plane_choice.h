#pragma once

#include "core/plan.h"

// Which planes go with the one that a view shows. Each gives an empty name where there is none.
namespace depthscope::render {

// Whether it is a field that a camera measured, such as infrared or confidence, filtered or not.
// Those are shown in grey.
bool is_brightness(const Plan& plan, PlaneId plane);
// Whether the name is "raw_" and that of a stream.
bool names_raw_stream(const Plan& plan, std::string_view name);

// The source's own plane of that sort.
std::string raw_plane_for(const Plan& plan, PlaneId plane);
// A picture that is registered with this camera, to lie under a mask.
std::string plane_under(const Plan& plan, const Camera& camera);

bool can_paint(const Plan& plan, PlaneId plane);
// What paints a cloud: `wish` if it can, else colour, else infrared. Those are raw if `wish` is.
std::string paint_plane(const Plan& plan, const std::string& wish);
// What paints the raw cloud beside that one.
std::string raw_paint_plane(const Plan& plan, const std::string& wish);

}  // namespace depthscope::render
