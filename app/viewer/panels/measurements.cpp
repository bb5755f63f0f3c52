#include "app/viewer/panels/measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/state/numbers.h"
#include "app/viewer/ui/plot.h"
#include "app/viewer/views/view.h"
#include "engine/exact_playhead.h"

namespace depthscope::viewer {
namespace {

using ui::px;

constexpr std::array studied_planes{"raw_depth", "depth"};
constexpr int64_t longest_study = 150;

std::array<HostPlane, 2> studied(Opened& opened, size_t lane) {
  return {opened.inspect(studied_planes[0], lane), opened.inspect(studied_planes[1], lane)};
}

// Returns whether the card is to be closed.
bool card_title(const char* title, const std::string& note) {
  const float right = ImGui::GetContentRegionMaxAbs().x;
  ui::text(title, ui::color::text, ui::Font::bold);
  ImGui::SameLine(0, px(8));
  const std::string shown =
      ui::shortened(note, right - ImGui::GetCursorScreenPos().x - px(26), ui::Font::small);
  ui::text(shown, ui::color::dim, ui::Font::small);
  if (shown != note) ui::tip(note);
  ui::report("note", note);
  ui::from_right(px(22));
  return ui::flat_button("Close", ui::Icon::close);
}

void draw_line(Workbench& bench) {
  const auto [from, to] = *bench.selection.marks().line;
  if (card_title("Line", "depth along it, from the blue end"))
    return bench.selection.unmark(Tool::line);
  const std::optional<float> metres = line_length(bench.opened, {from, to}, "depth"),
                             raw = line_length(bench.opened, {from, to}, "raw_depth");
  std::string words = from == to ? "Drag, or click the other end"
                      : metres   ? length_text(*metres) + " between the ends"
                                 : "An end has no reading";
  if (raw && metres && from != to) words += fmt::format(" (raw {})", length_text(*raw));
  ui::paragraph(words, ui::color::text);
  ui::report("length", metres ? number_text(*metres) : "");
  if (from.lane != to.lane)
    return ui::paragraph("Its ends are in different cameras, so it has no profile.");
  std::array<std::vector<ImVec2>, 2> curves;
  const std::array<HostPlane, 2> depths = studied(bench.opened, from.lane);
  for (size_t side = 0; side < 2; ++side) {
    const HostPlane& depth = depths[side];
    if (!depth) continue;
    const auto profile =
        depth_profile(depth.pixels, depth.camera, from.in(depth.camera), to.in(depth.camera));
    for (const ProfileSample& sample : profile)
      curves[side].emplace_back(sample.along / std::max(1.0F, profile.back().along),
                                sample.point.value_or(Vec3{}).z);
  }
  ui::depth_plot(curves, std::nullopt);
}

}  // namespace

void Measurements::forget(Tasks& tasks) {
  tasks.cancel_jobs("Measuring");
  *this = {};
}

void Measurements::start_study(Workbench& bench) {
  // A pass that cannot run acts as if it were off, as it does on screen.
  Preset preset = bench.document.preset();
  for (PassEntry& entry : preset.passes)
    if (bench.snapshot()->status(entry.id)->state == PassStatus::State::broken)
      entry.enabled = false;
  bench.tasks.start_job(
      "Measuring", [this, preset, subject = subject_,
                    source = bench.opened.stream()->source(bench.selection.camera()),
                    make_backend = bench.path.make_backend](Job& job) {
        Engine engine(make_backend);
        engine.configure(preset, {.wanted = {studied_planes.begin(), studied_planes.end()},
                                  .wants_motion = subject.marks.box.has_value()});
        Study study(subject.marks);
        run_range(
            engine, source, subject.first, subject.end,
            [&](const CameraResult& frame) {
              study.add(frame, {host_plane(frame, studied_planes[0]),
                                host_plane(frame, studied_planes[1])});
            },
            [&](int64_t index) { job.reached((index + 1.0F) / subject.end); }, OnDamage::skip);
        return [this, study = std::move(study)] {
          study_ = study;
          is_current_ = true;
        };
      });
}

void Measurements::follow(Workbench& bench) {
  const Snapshot* snapshot = bench.snapshot();
  const Marks& marks = bench.selection.marks();
  if (snapshot == nullptr || (!marks.probe && !marks.box)) return;
  const std::shared_ptr<Stream>& stream = bench.opened.stream();
  Subject now{
      stream, bench.selection.camera(), bench.document.revision(), {marks.probe, {}, marks.box}};
  const bool is_same = subject_.stream.lock() == stream && now.camera == subject_.camera &&
                       now.revision == subject_.revision && now.marks == subject_.marks;
  if (stream->is_live()) {
    if (marks.box) bench.opened.want_motion();
    if (!is_same) study_.emplace((subject_ = now).marks);
    const std::array<HostPlane, 2> depths = studied(bench.opened, now.camera);
    if (depths[0] && depths[1] &&
        (study_->trace().empty() || study_->trace().back().index != snapshot->index))
      study_->add(*snapshot, depths);
    is_current_ = true;
    return;
  }
  // The loop range, or as much of it as lies around the frame on show.
  const Transport& range = bench.opened.status().transport;
  const auto own_frame = [&](int64_t frame, int64_t otherwise) {
    return stream->rig().frame_of(now.camera, frame).value_or(otherwise);
  };
  const int64_t first = own_frame(range.first, 0);
  const int64_t end = own_frame(range.end - 1, stream->source(now.camera)->info().frames - 1) + 1;
  const int64_t count = std::clamp<int64_t>(end - first, 1, longest_study);
  now.first = std::max(first, std::min(snapshot->index - count / 2, end - count));
  now.end = now.first + count;
  const int64_t nearest = std::max(first, std::min(snapshot->index, end - 1));
  const bool is_in_sight =
      range.is_playing || (nearest >= subject_.first && nearest < subject_.end);
  if (is_same && subject_.first >= first && subject_.end <= end &&
      subject_.end - subject_.first == count && is_in_sight)
    return;
  is_current_ = false;
  bench.tasks.cancel_jobs("Measuring");
  if (now.marks != subject_.marks) study_.reset();
  subject_.revision = 0;
  if (ImGui::IsAnyMouseDown() || snapshot->orders->revision != now.revision) return;
  subject_ = now;
  start_study(bench);
}

void Measurements::draw_probe(Workbench& bench) const {
  const Spot spot = *bench.selection.marks().probe;
  const HostPlane depth = bench.opened.inspect("depth", spot.lane);
  const Pixel pixel = depth ? spot.in(depth.camera) : spot.pixel;
  std::string note = fmt::format("pixel {}, {}", pixel.x, pixel.y);
  const bool has_trace = study_ && !study_->trace().empty();
  if (has_trace)
    note += fmt::format(", frames {} to {}", study_->trace().front().index,
                        study_->trace().back().index);
  if (card_title("Probe", note)) return bench.selection.unmark(Tool::probe);
  const std::optional<Vec3> point = spot.point(depth);
  ui::paragraph(point
                    ? fmt::format("X {:.3f}   Y {:.3f}   Z {:.3f} m", point->x, point->y, point->z)
                    : "No reading in this frame",
                ui::color::text);
  ui::tip("From the depth camera: X right, Y down, Z forward");
  ui::report("point", point ? fmt::format("{} {} {}", point->x, point->y, point->z) : "");
  if (const auto pose = point ? bench.opened.snapshot(spot.lane)->pose : std::nullopt) {
    const auto [x, y, z] = pose->apply(depth.camera.to_rig.apply(*point));
    ui::paragraph(fmt::format("In the world  {:.3f}   {:.3f}   {:.3f} m", x, y, z));
    ui::report("in world", fmt::format("{} {} {}", x, y, z));
  }
  ui::report("trace", std::to_string(has_trace && is_current_ ? study_->trace().size() : 0));
  std::array<std::vector<ImVec2>, 2> curves;
  std::optional<float> now;
  if (has_trace && bench.snapshot() != nullptr) {
    const int64_t first = study_->trace().front().index;
    const float span = std::max<int64_t>(1, study_->trace().back().index - first);
    for (const Study::Reading& reading : study_->trace())
      for (size_t side = 0; side < 2; ++side)
        curves[side].emplace_back((reading.index - first) / span, reading.depth_m[side]);
    now = (bench.snapshot()->index - first) / span;
  }
  ui::depth_plot(curves, now);
}

void Measurements::draw_box(Workbench& bench) const {
  const std::array<HostPlane, 2> depths = studied(bench.opened, bench.selection.camera());
  const Rect box = depths[0] ? bench.selection.marks().box_in(depths[0].camera) : Rect{};
  if (card_title("Box", fmt::format("{},{},{},{}", box.x, box.y, box.size.width, box.size.height)))
    return bench.selection.unmark(Tool::box);
  using Cells = std::array<std::string, 2>;
  Cells fill, mean, flatness, noise, median_noise;
  for (size_t side = 0; side < 2; ++side) {
    if (!depths[side]) continue;
    const RegionFigures figures =
        measure_region(depths[side].pixels, depths[side].camera,
                       bench.selection.marks().box_in(depths[side].camera));
    fill[side] = fmt::format("{:.1f}%", figures.fill_rate() * 100);
    if (figures.mean_depth_m) mean[side] = length_text(*figures.mean_depth_m);
    if (figures.fit) flatness[side] = length_text(figures.fit->rms_m);
    if (const auto varied = study_ ? study_->noise()[side].figures() : std::nullopt) {
      noise[side] = length_text(varied->rms_m);
      median_noise[side] = length_text(varied->median_m);
    }
  }
  const auto row = [&](const char* label, const Cells& cells, const std::string& help,
                       bool is_faded = false) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x, column = std::min(px(84), width * 0.28F);
    ImGui::Dummy({width, px(14)});
    ui::tip(help);
    ui::draw_text(label, corner, {}, ui::color::dim, ui::Font::small);
    for (size_t side = 0; side < 2; ++side)
      ui::draw_text(cells[side].empty() ? "–" : cells[side],
                    corner + ImVec2(width - (1 - side) * column, 0), {1, 0},
                    is_faded ? ui::color::faint : ui::side_colors[side], ui::Font::small);
    if (!is_faded) ui::report(label, cells[0] + "|" + cells[1]);
  };
  row("", {"raw", "filtered"}, "");
  row("Fill rate", fill, "The share of the box's pixels that have a reading in this frame");
  row("Mean depth", mean, "Of the readings in this frame");
  row("Plane-fit RMS", flatness,
      "How far this frame's readings lie from the plane that fits them best");
  const std::string frames =
      bench.opened.stream()->is_live()
          ? "since the last change"
          : fmt::format("over frames {} to {}", subject_.first, subject_.end - 1);
  const bool is_in_world = study_ && study_->noise()[0].has_followed();
  row(is_in_world ? "Noise, in the world" : "Temporal noise", noise,
      "The RMS of each pixel's standard deviation " + frames +
          (is_in_world ? ". The camera moves, so each point is followed through the world" : "") +
          ". Anything that moves by itself counts as noise",
      !is_current_);
  row("Median pixel's noise", median_noise,
      "The median pixel's standard deviation " + frames +
          ", which edges and a few moving things do not sway",
      !is_current_);
}

void Measurements::draw(Workbench& bench, const ImRect& area) {
  follow(bench);
  const ui::Region region("measurements", area, {px(4), px(4)});
  const Marks marks = bench.selection.marks();
  if (marks.is_empty()) {
    const char* hint = bench.selection.tool() == Tool::probe
                           ? "Click a pixel to see its position, and its depth over time"
                       : bench.selection.tool() == Tool::line
                           ? "Drag between two points, in a flat view or in 3D"
                           : "Drag a box over something flat and still, such as a wall";
    return ui::draw_text(hint, area.GetCenter(), {0.5F, 0.5F}, ui::color::dim);
  }
  int cards_left =
      static_cast<int>(marks.probe.has_value()) + static_cast<int>(marks.line.has_value());
  const float box_width = std::min(px(290), cards_left == 0 ? FLT_MAX : area.GetWidth() * 0.4F);
  const auto card = [&](const char* name, float width, const std::function<void()>& contents) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(2)});
    ImGui::BeginChild(name, {width, 0}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_NoScrollbar |
                          ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    {
      const ui::Scope scope(name);
      contents();
    }
    ImGui::EndChild();
    ImGui::SameLine(0, px(8));
  };
  const auto share = [&] { return std::floor(ImGui::GetContentRegionAvail().x / cards_left--); };
  if (marks.box) card("box", box_width, [&] { draw_box(bench); });
  if (marks.probe) card("probe", share(), [&] { draw_probe(bench); });
  if (marks.line) card("line", share(), [&] { draw_line(bench); });
}

}  // namespace depthscope::viewer
