#include "app/viewer/state/panes.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "app/viewer/state/chain_edits.h"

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

size_t Panes::suited_view() const {
  // The last flat view gives way, as colour does in the usual layout.
  const std::span<Pane> all = on_screen();
  const auto flat = std::find_if_not(all.rbegin(), all.rend(), std::mem_fn(&Pane::is_3d));
  return &(flat != all.rend() ? *flat : all.back()) - preferences_.panes.data();
}

void Panes::show(const Pane& pane) {
  active_ = suited_view();
  Pane& target = preferences_.panes[active_];
  // To go back to.
  const std::string before = (is_lent(active_) ? loans_[active_].before : target).plane;
  target = pane;
  if (pane.pass != 0) target.plane = before;
}

bool Panes::is_lent(size_t view) const {
  const Pane &now = preferences_.panes[view], &lent = loans_[view].lent;
  return !loans_[view].passes.empty() && !now.is_3d() && now.plane == lent.plane &&
         now.pass == lent.pass;
}

void Panes::follow_loan(size_t view, const Snapshot& snapshot) {
  Loan& loan = loans_[view];
  if (!is_lent(view)) return loan.passes.clear();
  const std::vector<PassEntry>& entries = snapshot.orders->preset.passes;
  std::erase_if(loan.passes, [&](uint64_t id) {
    const auto entry = std::ranges::find(entries, id, &PassEntry::id);
    return entry == entries.end() || !entry->enabled;
  });
  Pane& pane = preferences_.panes[view];
  if (loan.passes.empty()) {
    pane = loan.before;
    return;
  }
  // By its plane's name where that reaches it, since exports take the planes on screen.
  const PassStatus& pass = *snapshot.status(loan.passes.back());
  loan.lent = pass.output == no_plane || snapshot.plan->find(pass.out_name) == pass.output
                  ? Pane{.plane = pass.out_name}
                  : Pane{.plane = loan.before.plane, .pass = loan.passes.back()};
  if (!is_lent(view)) pane = loan.lent;
}

Preferences Panes::lasting() const {
  Preferences all = preferences_;
  for (size_t view = 0; view < loans_.size(); ++view)
    if (is_lent(view)) all.panes[view] = loans_[view].before;
  return all;
}

void Panes::forget_removed(const Preset& preset) {
  for (size_t view = 0; view < loans_.size(); ++view)
    if (Pane& pane = preferences_.panes[view];
        pane.pass != 0 && !is_lent(view) && !position_of(preset, pane.pass))
      pane.leave_pass();
}

void Panes::follow(const Snapshot& snapshot) {
  const Plan& plan = *snapshot.plan;
  for (size_t view = 0; view < loans_.size(); ++view) follow_loan(view, snapshot);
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
  if (pass == nullptr || pass->state != PassStatus::State::unread) return;
  active_ = suited_view();
  Loan& loan = loans_[active_];
  if (Pane& pane = preferences_.panes[active_]; !is_lent(active_)) {
    loan = {.before = pane};
    pane = loan.lent;
  }
  loan.passes.push_back(id);
  follow_loan(active_, snapshot);
}

}  // namespace depthscope::viewer
