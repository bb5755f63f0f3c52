#include <algorithm>

#include "app/viewer/opening.h"
#include "app/viewer/panels/panels.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

// One value of an option, where empty leaves it to the source.
struct OptionChoice {
  const char *value, *label, *note;
};

void option_switch(Workbench& bench, const char* label, bool SourceOptions::* flag,
                   const char* help) {
  ui::row(label, help);
  if (bool is_on = bench.opened.stream()->options().*flag; ui::toggle(label, is_on))
    change_options(bench, [&](SourceOptions& options) { options.*flag = is_on; });
  ui::tip(help);
}

// Call ImGui::EndPopup when it returns true.
bool begin_option_menu(Workbench& bench, const char* label, std::string SourceOptions::* option,
                       std::span<const OptionChoice> choices, const char* help) {
  const std::string& now = bench.opened.stream()->options().*option;
  const auto chosen = std::ranges::find(choices, now, &OptionChoice::value);
  ui::row(label, help);
  if (!ui::begin_dropdown(label, chosen != choices.end() ? chosen->label : file_name_of(now), 0))
    return false;
  for (const OptionChoice& choice : choices)
    if (ui::item(choice.label, choice.value == now, choice.note))
      change_options(bench, [&](SourceOptions& options) { options.*option = choice.value; });
  return true;
}

void offer_encodings(Workbench& bench) {
  constexpr OptionChoice encodings[] = {{"", "as stated", "else z"},
                                        {"z", "z", "along the optical axis"},
                                        {"ray", "ray", "from the camera's centre"},
                                        {"inverse", "inverse", "1 / z"},
                                        {"sunrgbd", "sunrgbd", "bits rotated by 3"}};
  if (begin_option_menu(bench, "Encoding", &SourceOptions::depth_encoding, encodings,
                        "What the stored depth is"))
    ImGui::EndPopup();
}

void offer_poses(Workbench& bench) {
  constexpr OptionChoice poses[] = {{"", "the source's own", ""},
                                    {"track", "track", "estimated from the frames"},
                                    {"none", "none", ""}};
  if (!begin_option_menu(bench, "Poses", &SourceOptions::poses, poses, "The camera's path")) return;
  if (ui::item("From a file…", false, "a TUM trajectory")) {
    const std::string& address = bench.opened.stream()->addresses()[0];
    bench.requests.file = {"Load a trajectory", FileRequest::Mode::any_file,
                           is_path(address) ? lasting_address(address) : ".",
                           [&bench](const std::string& file) {
                             change_options(bench, [&](SourceOptions& all) { all.poses = file; });
                           }};
  }
  ImGui::EndPopup();
}

// A pipe cannot be read again from its start.
bool can_choose_topics(const Stream& stream) {
  if (stream.is_live())
    return std::ranges::none_of(stream.addresses(), [](const std::string& address) {
      return address == "-" || address == "program:" || address.starts_with("realsense:");
    });
  return std::ranges::any_of(stream.rig().cameras(), [](const RigCamera& camera) {
    const std::string& format = camera.source->info().format;
    return std::ranges::count(std::array{"ros1", "mcap", "db3", "realsense"}, format) > 0;
  });
}

void offer_topics(Workbench& bench) {
  constexpr std::pair<const char*, std::string SourceOptions::*> topics[] = {
      {"Depth", &SourceOptions::depth_topic},
      {"Colour", &SourceOptions::color_topic},
      {"Infrared", &SourceOptions::infrared_topic},
      {"Confidence", &SourceOptions::confidence_topic}};
  ui::heading("Topics");
  const ui::Scope scope("topic");
  for (const auto& topic : topics) {
    ui::row(topic.first);
    const std::string& now = bench.opened.stream()->options().*topic.second;
    if (const auto typed = ui::text_field(topic.first, now, 0, "found by its name"))
      change_options(bench, [&](SourceOptions& options) { options.*topic.second = trim(*typed); });
    ui::tip("A name that is not there gives a list of those that are");
  }
}

void offer_one_camera(Workbench& bench) {
  const Stream& stream = *bench.opened.stream();
  bool is_alone = !stream.options().camera.empty();
  if (!is_alone && stream.camera_count() == stream.addresses().size()) return;
  ui::row("One camera");
  if (ui::toggle("One camera", is_alone))
    change_options(bench, [&](SourceOptions& options) {
      options.camera = is_alone ? stream.camera_name(bench.selection.camera()) : "";
    });
  ui::tip("Open the chosen camera alone, with its own frames");
}

}  // namespace

void draw_source_options(Workbench& bench) {
  const Stream& stream = *bench.opened.stream();
  const ImGuiID fold = ImGui::GetID("is open");
  const bool was_open = ImGui::GetStateStorage()->GetBool(fold);
  const bool is_clicked =
      ui::labelled_button("More corrections", "More corrections",
                          was_open ? ui::Icon::open : ui::Icon::closed, 0, false);
  ui::tip("Encoding, byte order, poses, pairing and topics, of every camera");
  ImGui::GetStateStorage()->SetBool(fold, was_open != is_clicked);
  if (was_open == is_clicked) return;
  if (is_clicked) ImGui::SetScrollHereY(0);
  offer_encodings(bench);
  offer_poses(bench);
  option_switch(bench, "Swap bytes", &SourceOptions::swap_bytes,
                "For 16-bit depth that was saved in the wrong byte order");
  if (!stream.is_live()) {
    option_switch(bench, "Skip unpaired", &SourceOptions::skip_unpaired,
                  "Leave out depth frames that have no colour near them in time");
    offer_one_camera(bench);
  }
  if (can_choose_topics(stream)) offer_topics(bench);
}

}  // namespace depthscope::viewer
