#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/panels/ruler.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using ui::px;

struct Curve {
  const char *name, *help;
  std::optional<float> Stretch::* figure;
  bool is_worst_low;
  ImU32 color;
};

constexpr std::array overview_curves{
    Curve{"fill", "The share of the raw depth that has readings", &Stretch::least_fill_rate, true,
          ui::color::good},
    Curve{"change", "The share of the raw depth that differs from the frame before by over a tenth",
          &Stretch::most_change, false, ui::color::accent}};

// A point for every few pixels, at the worst of its stretches, so that one bad frame still shows.
void plot_curve(const Curve& curve, std::span<const Stretch> stretches, const ImRect& box) {
  const size_t points = std::min<size_t>(stretches.size(), box.GetWidth() / px(2) + 1);
  const float step = box.GetWidth() / points;
  std::vector<ImVec2> line;
  const auto finish_line = [&] {
    if (line.empty()) return;
    line.insert(line.begin(), line.front() - ImVec2(step / 2, 0));
    line.push_back(line.back() + ImVec2(step / 2, 0));
    ImGui::GetWindowDrawList()->AddPolyline(line.data(), static_cast<int>(line.size()), curve.color,
                                            0, px(1));
    line.clear();
  };
  for (size_t point = 0, next = 0; point < points; ++point) {
    std::optional<float> worst;
    for (; next < (point + 1) * stretches.size() / points; ++next)
      if (const std::optional<float> value = stretches[next].*curve.figure)
        if (!worst || (*value < *worst) == curve.is_worst_low) worst = value;
    if (!worst) {
      finish_line();
      continue;
    }
    line.emplace_back(box.Min.x + (point + 0.5F) * step,
                      ImLerp(box.Max.y - px(2), box.Min.y + px(2), *worst));
  }
  finish_line();
}

// At most one for each column of pixels.
void draw_ticks(const FrameMarks& marks, const Ruler& ruler, const ImRect& plot) {
  for (std::optional<int64_t> frame = marks.first_from(0); frame;) {
    const float x = ruler.x_of(*frame + 0.5);
    const ImU32 color = marks.at(*frame)[0]->is_error ? ui::color::error : ui::color::warning;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({x - px(1), plot.Min.y}, {x + px(1), plot.Max.y}, ui::faded(color, 0.3F));
    list.AddRectFilled({x - px(1), plot.Max.y}, {x + px(1), plot.Max.y + px(8)}, color);
    frame = marks.first_from(std::max<int64_t>(*frame + 1, ruler.frame_at(x + px(2))));
  }
}

// A small line of text that can be pointed at. `anchor` is 0 for its left end, and 1 for its right.
bool caption(const char* name, const std::string& words, ImVec2 top, float anchor, ImU32 ink) {
  const ImVec2 size(std::max(1.0F, ui::text_width(words, ui::Font::small)), px(15));
  ImGui::SetCursorScreenPos(top - ImVec2(size.x * anchor, 0));
  const bool is_clicked = ImGui::InvisibleButton(name, size);
  ui::draw_text(words, top + ImVec2(0, size.y / 2), {anchor, 0.5F}, ink, ui::Font::small);
  ui::report_item(name);
  ui::report(name, words);
  return is_clicked;
}

// Without the address, which the toolbar shows, and otherwise with the end that tells files apart.
std::string brief_file(std::string_view file, const std::string& address, float width) {
  if (file == address) return ui::shortened(short_address(address), width, ui::Font::small);
  if (file.starts_with(address)) {
    file.remove_prefix(address.size());
    // "message 3 of /a/long/topic" has its number at the start.
    if (file[0] == ':' || file[0] == ',')
      return ui::shortened(trim(file, ":, "), width, ui::Font::small);
    file = trim(file, "/");
  }
  std::string_view kept = file;
  const auto is_inside_letter = [&] { return (kept[0] & 0xC0) == 0x80; };
  const auto text = [&] { return (kept.size() < file.size() ? "…" : "") + std::string(kept); };
  while (!kept.empty() && (is_inside_letter() || ui::text_width(text(), ui::Font::small) > width))
    kept.remove_prefix(1);
  return text();
}

void name_file(Workbench& bench, ImVec2 top_right, float width) {
  const Rig& rig = bench.opened.stream()->rig();
  const size_t camera = bench.selection.camera();
  const std::optional<int64_t> own = rig.frame_of(camera, bench.opened.status().position);
  if (!own) return;
  const Source& source = *rig.cameras()[camera].source;
  const std::string file = source.file_of(*own, "depth");
  if (caption("file", brief_file(file, source.info().address, width), top_right, 1,
              ui::color::text)) {
    ImGui::SetClipboardText(file.c_str());
    bench.notices.tell("Copied: " + file);
  }
  ui::tip(file + "\nClick to copy");
}

void count_suspects(Workbench& bench, ImVec2 top_right) {
  const Overview& overview = bench.opened.overview();
  if (!overview.problem.empty()) {
    caption("suspects", "not checked", top_right, 1, ui::color::warning);
    return ui::tip(overview.problem);
  }
  const size_t count = bench.opened.marks().marked_frames();
  std::string words = count == 0 ? "no suspect frames" : counted(count, "suspect frame");
  if (overview.progress < 1)
    words = fmt::format("checking {:.0f}%{}", std::floor(overview.progress * 100),
                        count == 0 ? "" : ", " + counted(count, "suspect"));
  offer(bench, "Next suspect",
        caption("suspects", words, top_right, 1, count == 0 ? ui::color::dim : ui::color::warning));
}

}  // namespace

std::string marks_text(const FrameMarks& marks, int64_t frame) {
  std::string words;
  for (const FrameMark* mark : marks.at(frame)) words += (words.empty() ? "" : "; ") + mark->text;
  return words;
}

void draw_overview(Workbench& bench, const Ruler& ruler, const ImRect& strip) {
  const Overview& overview = bench.opened.overview();
  const size_t camera = bench.selection.camera();
  const int64_t position = bench.opened.status().position;
  const ImRect plot(ruler.box.Min.x, strip.Min.y, ruler.box.Max.x, strip.Max.y);
  ui::draw_ground(plot, ui::color::card);
  ui::report_place("overview", plot);
  draw_ticks(bench.opened.marks(), ruler, plot);
  const float x = ruler.x_of(position + 0.5);
  ImGui::GetWindowDrawList()->AddRectFilled({x, plot.Min.y}, {x + px(1), plot.Max.y},
                                            ui::color::faint);
  ImVec2 corner(plot.Min.x - px(100), strip.Min.y);
  for (const Curve& curve : overview_curves) {
    if (!overview.cameras.empty()) plot_curve(curve, overview.cameras[camera], plot);
    const std::optional<float> now = overview.around(camera, position, ruler.frames).*curve.figure;
    ui::draw_text(now ? fmt::format("{:.0f}%", *now * 100) : "–", corner + ImVec2(px(84), px(7.5F)),
                  {1, 0.5F}, ui::color::dim, ui::Font::small);
    caption(curve.name, curve.name, corner, 0, curve.color);
    ui::tip(curve.help);
    corner.y += px(15);
  }
  name_file(bench, strip.GetTR(), strip.Max.x - plot.Max.x - px(12));
  count_suspects(bench, strip.GetTR() + ImVec2(0, px(15)));
}

}  // namespace depthscope::viewer
