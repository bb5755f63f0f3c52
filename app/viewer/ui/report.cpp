#include "app/viewer/ui/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "io/support/file.h"

namespace depthscope::viewer::ui {
namespace {

const char* const report_file = std::getenv("DEPTHSCOPE_UI_REPORT");
std::string lines, prefix;

}  // namespace

void report(std::string_view name, std::string_view value) {
  if (report_file == nullptr) return;
  std::string line = fmt::format("{}{}\t{}", prefix, name, value);
  std::ranges::replace(line, '\n', ' ');
  lines += line + '\n';
}

void report_place(std::string_view name, const ImRect& place) {
  if (report_file == nullptr) return;
  report(fmt::format("{}@", name),
         fmt::format("{} {} {} {}", place.Min.x, place.Min.y, place.GetWidth(), place.GetHeight()));
}

void report_item(std::string_view name) {
  if (ImGui::IsItemVisible())
    report_place(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void finish_report() {
  if (report_file != nullptr) write_whole_file(report_file, as_bytes(lines), true);
  lines.clear();
}

Scope::Scope(std::string_view name, ImGuiID id) : outer_length_(prefix.size()) {
  ImGui::PushID(static_cast<int>(id));
  prefix.append(name) += '/';
}

Scope::~Scope() {
  ImGui::PopID();
  prefix.resize(outer_length_);
}

}  // namespace depthscope::viewer::ui
