#include <fmt/core.h>

#include "app/viewer/panels/panels.h"
#include "app/viewer/panels/ruler.h"

namespace depthscope::viewer {
namespace {

using ui::px;

void note(const std::string& words, std::string_view help, ImU32 ink = ui::color::dim) {
  ui::text(ui::shortened(words, ImGui::GetContentRegionAvail().x, ui::Font::small), ink,
           ui::Font::small);
  ui::tip(help);
  ImGui::SameLine(0, px(20));
}

void draw_jobs(Tasks& tasks, Notices& notices) {
  float from_end = 0;
  for (Job* job : tasks.active_jobs()) {
    const ui::Scope scope(job->title(), ImHashData(&from_end, sizeof from_end));
    from_end += px(210);
    ui::from_right(from_end - px(10));
    ui::text(job->title(), ui::color::text, ui::Font::small);
    ImGui::SameLine();
    const ImVec2 corner =
        ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetFrameHeight() / 2 - px(2));
    ImGui::Dummy({px(100), 0});
    for (const auto& [share, color] :
         {std::pair(1.0F, ui::color::hovered), std::pair(job->progress(), ui::color::accent)})
      ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(px(100) * share, px(4)),
                                                color, px(2));
    ImGui::SameLine();
    if (ui::flat_button("Cancel", ui::Icon::close)) {
      job->cancel();
      if (job->title() == "Exporting")
        notices.tell("The export was cancelled; the frames already written are kept");
    }
    ui::tip("Cancel");
  }
}

// Empty while every camera's networks keep up.
std::string lag_text(const Opened& opened, const Selection& selection) {
  for (size_t camera = 0; camera < opened.stream()->camera_count(); ++camera) {
    const std::shared_ptr<const Snapshot>& shot = opened.snapshot(camera);
    if (shot && shot->lags && !opened.status().sits_out[camera] && selection.is_in_use(camera))
      return shot->plan->is_loading() ? "loading the model" : "the network lags";
  }
  return {};
}

}  // namespace

void draw_status_bar(Workbench& bench, const ImRect& area, float frames_per_second) {
  const ui::Region region("status", area, {px(12), 0});
  const interop::ScreenPath& path = bench.path;
  const Player::Status& status = bench.opened.status();
  const std::string& fault = status.gpu_fault;
  const std::string way = fault.empty() ? path.name + ": " + path.reason : "CPU: " + fault;
  note(ui::shortened(way, px(360), ui::Font::small), way + ". Drawn by " + path.device->info().name,
       fault.empty() ? ui::color::dim : ui::color::warning);
  ui::report("path", path.name);
  ui::report("device", path.device->info().is_cpu() ? "software" : "gpu");
  if (const Snapshot* snapshot = bench.snapshot()) {
    float total_ms = 0;
    for (const StageTime& time : snapshot->times) total_ms += time.ms;
    note(fmt::format("passes {:.2f} ms", total_ms),
         "The time that this camera's last frame took, ingest included");
  }
  if (status.transport.is_playing)
    note(fmt::format("{:.1f} fps", frames_per_second), "New frames shown each second");
  ui::report("fps", fmt::format("{:.1f}", frames_per_second));
  if (const std::string& address = bench.opened.ros2_address(); !address.empty())
    note("publishing to " + address, "Stop it in the Export tab", ui::color::accent);
  ui::report("publishing", bench.opened.ros2_address());
  const std::optional<float> progress = bench.opened.settling(bench.selection);
  const std::string lag = lag_text(bench.opened, bench.selection);
  ui::report("lag", lag);
  if (!lag.empty()) {
    note(
        "approximate, " + lag,
        "The network's latest result is shown. A paused frame catches up, and an export runs it on "
        "every frame",
        ui::color::warning);
  } else if (progress) {
    note(fmt::format("approximate, settling {:.0f}%", *progress * 100),
         "Earlier frames are being replayed. When that is done, this frame is exactly what process "
         "gives",
         ui::color::warning);
    ui::redraw_in(0.2);
  }
  ui::report("exact", progress ? "no" : "yes");
  if (!status.problem.empty()) note(status.problem, status.problem, ui::color::error);
  ui::report("problem", status.problem);
  const std::string suspicion = marks_text(bench.opened.marks(), status.position);
  if (status.problem.empty() && !suspicion.empty()) note(suspicion, suspicion, ui::color::warning);
  ui::report("suspicion", suspicion);
  ImGui::Dummy({0, ImGui::GetFrameHeight()});
  draw_jobs(bench.tasks, bench.notices);
}

}  // namespace depthscope::viewer
