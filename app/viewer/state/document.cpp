#include "app/viewer/state/document.h"

#include <algorithm>
#include <utility>

#include "app/viewer/state/recovery.h"
#include "core/text.h"

namespace depthscope::viewer {
namespace {

constexpr size_t max_undo_steps = 500;

std::filesystem::file_time_type write_time(const Path& file) {
  std::error_code absent;
  return std::filesystem::last_write_time(file, absent);
}

std::string state_text(const Preset& preset) { return to_commented_toml(preset, state_folder()); }

Document::Origin read_origin(const std::string& name) {
  const auto written = write_time(name);
  Preset preset = load_preset(name);
  std::string toml = state_text(preset);
  const bool is_file = std::filesystem::is_regular_file(name) && preset.origin == name;
  return {is_file ? std::filesystem::absolute(name).lexically_normal().string() : lower_case(name),
          is_file, std::move(preset), std::move(toml), written};
}

// Passes that are still there keep their history and their panels.
Preset with_ids_of(const Preset& old, Preset preset) {
  for (size_t i = 0; i < preset.passes.size(); ++i)
    for (size_t j = 0; j < old.passes.size(); ++j)
      if (preset.passes[i].pass == old.passes[j].pass && preset.label(i) == old.label(j))
        preset.passes[i].id = old.passes[j].id;
  return preset;
}

}  // namespace

Document::Document(const std::string& file_or_built_in_name) {
  now_.origin = std::make_shared<Origin>(read_origin(file_or_built_in_name));
  now_.preset = origin().preset;
  now_.toml = origin().toml;
}

void Document::step_to(State state) {
  if (!is_in_gesture_) {
    if (past_.size() == max_undo_steps) past_.erase(past_.begin());
    past_.push_back(std::move(now_));
  }
  is_in_gesture_ = true;
  future_.clear();
  now_ = std::move(state);
  ++revision_;
}

void Document::edit(Preset changed) {
  std::string text = state_text(changed);
  if (text != now_.toml) step_to({std::move(changed), std::move(text), now_.origin});
}

void Document::end_gesture() {
  if (std::exchange(is_in_gesture_, false) && past_.back().toml == now_.toml &&
      past_.back().origin == now_.origin)
    past_.pop_back();
}

void Document::travel(std::vector<State>& from, std::vector<State>& to) {
  end_gesture();
  if (from.empty()) return;
  to.push_back(std::exchange(now_, std::move(from.back())));
  from.pop_back();
  ++revision_;
}

void Document::complete(Preset filled) {
  std::string text = state_text(filled);
  if (!is_modified()) now_.origin->toml = text;
  now_ = {std::move(filled), std::move(text), now_.origin};
  ++revision_;
}

void Document::load(const std::string& file_or_built_in_name,
                    const std::function<void(Preset&)>& then) {
  const auto loaded = std::make_shared<Origin>(read_origin(file_or_built_in_name));
  Preset fresh = with_ids_of(preset(), loaded->preset);
  if (then) then(fresh);
  std::string text = state_text(fresh);
  end_gesture();
  step_to({std::move(fresh), std::move(text), loaded});
  end_gesture();
}

bool Document::reload_if_written() {
  Origin& known = *now_.origin;
  if (!known.is_file) return false;
  const auto written = write_time(known.name);
  // An editor may remove or empty the file for a moment while it saves.
  std::error_code absent;
  if (written == known.written || std::filesystem::file_size(known.name, absent) == 0 || absent)
    return false;
  known.written = written;  // so that a fault is reported once
  const std::string before = std::exchange(known, read_origin(known.name)).toml;
  if (known.toml == before) return false;
  end_gesture();
  edit(with_ids_of(preset(), known.preset));
  end_gesture();
  return true;
}

void Document::save(const Path& file, std::optional<float> fps) {
  Preset saved = preset();
  saved.name_apart();
  if (fps && (is_modified() || !saved.tuned_fps)) saved.tuned_fps = fps;
  saved.origin = std::filesystem::absolute(file).lexically_normal().string();
  const std::string text = state_text(saved);
  write_whole_file(std::filesystem::weakly_canonical(file),
                   as_bytes(to_commented_toml(saved, folder_of(file))), true);
  *now_.origin = {saved.origin, true, saved, text, write_time(file)};
  now_.preset = std::move(saved);
  now_.toml = text;
  ++revision_;
}

}  // namespace depthscope::viewer
