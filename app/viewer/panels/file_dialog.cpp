#include "app/viewer/panels/file_dialog.h"

#include <imgui_stdlib.h>

#include <utility>

#include "app/viewer/playback/stream.h"
#include "app/viewer/ui/widgets.h"
#include "io/support/lines.h"

namespace depthscope::viewer {

namespace fs = std::filesystem;
using ui::px;
using Mode = FileRequest::Mode;

void FileDialog::begin(FileRequest request) {
  *this = {};
  request_ = std::move(request);
  std::error_code unreadable;
  Path start = fs::absolute(request_.start, unreadable).lexically_normal();
  const std::string suggested = request_.mode == Mode::save ? start.filename() : "";
  while (start.has_relative_path() && !fs::is_directory(start, unreadable))
    start = start.parent_path();
  enter(start);
  typed_ = suggested;
  if (request_.choices.empty()) return;
  folders_.clear();
  files_ = request_.choices;
  typed_ = files_[0];
}

void FileDialog::enter(const Path& folder) {
  try {
    Listing listing(folder);
    folders_ = std::move(listing.folders);
    files_ = std::move(listing.files);
  } catch (const Error& error) {
    problem_ = error.what();
    return;
  }
  if (request_.mode == Mode::folder) files_.clear();
  if (request_.mode == Mode::file || request_.mode == Mode::save)
    std::erase_if(
        files_, [&](const std::string& name) { return extension_of(name) != request_.extension; });
  folder_ = folder.lexically_normal();
  if (!folder_.has_filename() && folder_.has_relative_path()) folder_ = folder_.parent_path();
  if (request_.mode != Mode::save) typed_.clear();
  problem_.clear();
  needs_focus_ = has_moved_ = true;
}

void FileDialog::accept() {
  const std::string typed(trim(typed_));
  if (request_.mode == Mode::source && !typed.empty() && !is_path(typed)) {
    answer_ = typed;
    return;
  }
  Path path = typed.empty() ? folder_ : (folder_ / typed_path(typed)).lexically_normal();
  std::error_code absent;
  const bool takes_folder = request_.mode == Mode::source || request_.mode == Mode::folder;
  if (!takes_folder && fs::is_directory(path, absent)) {
    typed_.clear();
    return enter(path);
  }
  needs_focus_ = true;
  if (request_.mode == Mode::save && !path.has_extension()) path += request_.extension;
  if (request_.mode == Mode::save && fs::exists(path, absent) &&
      std::exchange(to_replace_, path) != path) {
    problem_ = path.filename().string() + " is already there. Save again to replace it";
  } else if (request_.mode != Mode::save && request_.mode != Mode::folder &&
             !fs::exists(path, absent)) {
    problem_ = "There is no " + path.string();
  } else {
    answer_ = path;
  }
}

void FileDialog::draw_listing() {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::well);
  ImGui::BeginChild("listing", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, false,
                    ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleColor();
  if (std::exchange(has_moved_, false)) ImGui::SetScrollY(0);
  std::optional<Path> entered;
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(folders_.size() + files_.size()));
  while (rows.Step()) {
    for (size_t row = rows.DisplayStart; row < static_cast<size_t>(rows.DisplayEnd); ++row) {
      const bool is_folder = row < folders_.size();
      const std::string& name = is_folder ? folders_[row] : files_[row - folders_.size()];
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      ImGui::Indent(px(24));
      const bool is_clicked = ui::item(name, name == typed_);
      ImGui::Unindent(px(24));
      ui::draw_icon(is_folder ? ui::Icon::folder : ui::Icon::file, corner + ImVec2(px(8), px(9)),
                    is_folder ? ui::color::accent : ui::color::dim);
      if (is_clicked && !(is_folder && request_.mode == Mode::save)) typed_ = name;
      if (!ImGui::IsItemHovered() || !ImGui::IsMouseDoubleClicked(0)) continue;
      is_folder ? void(entered = folder_ / name) : accept();
    }
  }
  if (entered) {
    ImGui::ClearActiveID();  // or letting go would choose whatever comes to lie there
    enter(*entered);
  }
  ImGui::EndChild();
}

void FileDialog::draw_buttons() {
  if (needs_focus_ && !ImGui::IsAnyMouseDown()) {
    needs_focus_ = false;
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(-1);
  const char* hint = request_.mode == Mode::source
                         ? "A name, a path, ros2:, ws://HOST:PORT or realsense:"
                         : "A name or a path";
  if (ImGui::InputTextWithHint(
          "##path", hint, &typed_,
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
    accept();
  ui::report("typing", ImGui::IsItemActive() ? "yes" : "no");
  const bool means_folder =
      typed_.empty() && (request_.mode == Mode::source || request_.mode == Mode::folder);
  const std::string words = !problem_.empty()  ? problem_
                            : folders_.empty() ? ""
                                               : "Double click a folder to look inside";
  ui::text(ui::shortened(words, ImGui::GetContentRegionAvail().x - px(230), ui::Font::small),
           problem_.empty() ? ui::color::dim : ui::color::warning, ui::Font::small);
  ui::report("problem", problem_);
  ui::from_right(px(216));
  if (ui::button("Cancel", false, px(80)) || ImGui::IsKeyPressedMap(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  const char* verb = request_.mode == Mode::save     ? "Save"
                     : request_.mode == Mode::folder ? "Choose"
                                                     : "Open";
  if (ui::button(means_folder ? "This folder" : verb, true, px(130))) accept();
}

void FileDialog::draw(std::optional<FileRequest> request, Tasks& tasks) {
  if (request) {
    begin(std::move(*request));
    ImGui::OpenPopup("files");
  }
  const ImVec2 room = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(room / 2, 0, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(ImMin(ImVec2(px(640), px(480)), room - ImVec2(px(32), px(32))));
  if (!ImGui::BeginPopupModal("files", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
    return;
  GImGui->DimBgRatio = 1;  // a fade would need frames that nothing else asks for
  {
    const ui::Scope scope("dialog");
    ui::heading(request_.title);
    ui::report("title", request_.title);
    ui::paragraph(request_.note);
    if (ui::flat_button("Up", ui::Icon::up)) enter(folder_.parent_path());
    ui::tip("The folder above");
    ImGui::SameLine();
    ui::text(ui::shortened(folder_.native(), ImGui::GetContentRegionAvail().x), ui::color::dim);
    draw_listing();
    draw_buttons();
  }
  if (answer_) {
    tasks.later(
        [take = request_.take, answer = *std::exchange(answer_, std::nullopt)] { take(answer); });
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace depthscope::viewer
