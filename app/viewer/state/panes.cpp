#include "app/viewer/state/panes.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace depthscope::viewer {

size_t Panes::first() const { return preferences_.view_count == 1 ? preferences_.solo : 0; }

std::span<Pane> Panes::on_screen() const {
  return std::span(preferences_.panes).subspan(first(), preferences_.view_count);
}

size_t Panes::active() const {
  return std::clamp(active_, first(), first() + preferences_.view_count - 1);
}

void Panes::set_count(int count) {
  active_ = active();
  if (count == 1) preferences_.solo = static_cast<int>(active_);
  preferences_.view_count = count;
}

void Panes::show(const Pane& pane) {
  // The last flat view gives way, as colour does in the usual layout.
  const std::span<Pane> all = on_screen();
  const auto flat = std::find_if_not(all.rbegin(), all.rend(), std::mem_fn(&Pane::is_3d));
  Pane& target = flat != all.rend() ? *flat : all.back();
  const std::string before = target.plane;
  target = pane;
  if (pane.pass != 0) target.plane = before;  // to go back to
  active_ = &target - preferences_.panes.data();
}

void Panes::follow(const Snapshot& snapshot) {
  const Plan& plan = *snapshot.plan;
  if (std::exchange(reveals_outputs_, false)) {
    const Preferences usual;
    for (size_t i = 0; i < usual.panes.size(); ++i) {
      Pane& pane = preferences_.panes[i];
      if (!pane.is_3d() && plan.find(pane.plane) == no_plane) pane = usual.panes[i == 0 ? 1 : i];
    }
    const std::vector<std::string>& outputs = snapshot.orders->preset.outputs;
    if (!outputs.empty() && plan.find(outputs[0]) != no_plane &&
        std::ranges::count(on_screen(), outputs[0], &Pane::plane) == 0)
      show({.plane = outputs[0]});
  }
  const uint64_t id = std::exchange(pass_to_reveal_, 0);
  const PassStatus* pass = snapshot.status(id);
  if (pass != nullptr && pass->state == PassStatus::State::unread)
    show(plan.find(pass->out_name) == pass->output ? Pane{.plane = pass->out_name}
                                                   : Pane{.pass = id});
}

}  // namespace depthscope::viewer
