#pragma once

#include <functional>
#include <memory>

#include "core/preset.h"
#include "io/support/file.h"

namespace depthscope::viewer {

// The preset being tuned, with its undo history and the file that it belongs to.
class Document {
 public:
  // Where it came from: a file or a built-in name, and what that holds.
  struct Origin {
    std::string name;
    bool is_file = false;
    Preset preset;
    std::string toml;
    std::filesystem::file_time_type written;
  };

  // Throws Error, as do load(), save() and reload_if_written().
  explicit Document(const std::string& file_or_built_in_name);

  [[nodiscard]] const Preset& preset() const { return now_.preset; }
  // As it would be saved in state_folder().
  [[nodiscard]] const std::string& toml() const { return now_.toml; }
  [[nodiscard]] const Origin& origin() const { return *now_.origin; }
  [[nodiscard]] bool is_modified() const { return now_.toml != origin().toml; }
  // A file that the preset names has changed, and with it what the preset means.
  void count_as_changed() { ++revision_; }
  // Grows with every change to preset().
  [[nodiscard]] uint64_t revision() const { return revision_; }

  // All the edits up to the next end_gesture() are undone together.
  void edit(Preset changed);
  void end_gesture();
  // Fills in what the origin leaves open. It is part of the last step, and is not unsaved work.
  void complete(Preset filled);
  [[nodiscard]] bool can_undo() const { return !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }

  // Loading and reloading can be undone, so neither loses work.
  // `then` changes what was loaded, within the same step.
  void load(const std::string& file_or_built_in_name,
            const std::function<void(Preset&)>& then = {});
  bool reload_if_written();
  // `fps` is noted as the rate that it was tuned at.
  void save(const Path& file, std::optional<float> fps);

 private:
  struct State {
    Preset preset;
    std::string toml;
    std::shared_ptr<Origin> origin;  // shared with the states around it, so they learn of a save
  };

  void travel(std::vector<State>& from, std::vector<State>& to);
  void step_to(State state);

  State now_;
  std::vector<State> past_, future_;
  bool is_in_gesture_ = false;
  uint64_t revision_ = 1;
};

}  // namespace depthscope::viewer
