#pragma once

#include "app/viewer/state/study.h"
#include "core/click.h"

// From a place in a picture to the clicks of a `select` pass.
namespace depthscope::viewer {

// The pass that a camera's clicks go to: the open one, else one that is on. Null for none.
const PassEntry* find_select(const Preset& preset, const std::string& camera, uint64_t open_pass);

// The reading that is seen at a spot or else close by, as a spot in the depth's own camera.
std::optional<Spot> reading_near(const Spot& spot, const HostPlane& depth);
// `color` may be absent, or of another camera.
Click click_at(const Spot& reading, const HostPlane& color, int64_t frame);

// Adds it to `keep` or `drop`, in place of those within `reach_m` that are on the same thing.
// Throws Error when there is no room.
void add_click(PassEntry& select, const Click& click, bool keeps, float reach_m);

// Within this many frames, things are taken to be about where they were.
inline constexpr int recent_frames = 15;

}  // namespace depthscope::viewer
