#pragma once

#include "core/plan.h"

// Changes to a chain that take some thought about its wiring.
namespace depthscope::viewer {

// Where the entry with this id is.
std::optional<size_t> position_of(const Preset& preset, uint64_t id);

// Adds a pass where it belongs, reading planes that exist there, and returns its position. Depth is
// cleaned before anything is made from it; all else goes last.
size_t add_pass(Preset& preset, const Pass& pass, const FrameShape& shape);
void duplicate_pass(Preset& preset, size_t position);
// Gives one of the several cameras that the pass is for a copy of its own, after it.
void set_pass_apart(Preset& preset, size_t position, const std::string& camera);
// With no name it goes by its type. Throws Error when another pass has that label.
void rename_pass(Preset& preset, size_t position, const std::string& name);
void move_pass(Preset& preset, size_t from, size_t to);
// Switches on the passes before it whose planes it lacks.
void switch_on_inputs(Preset& preset, size_t position, const FrameShape& shape);

// Adds a `select` at the end, and the passes that cut depth and colour by it. Returns its position.
size_t add_cutting_out(Preset& preset, const FrameShape& shape);

// The name of what a plane was before apply_mask passes cut it. Empty where none did.
std::string uncut_plane(const Preset& preset, const Plan& plan, const std::string& name);
// The names of those that are of one of these kinds.
std::vector<std::string> names_of_kinds(const Plan& plan, std::span<const NamedPlane> planes,
                                        std::span<const Kind> kinds);

}  // namespace depthscope::viewer
