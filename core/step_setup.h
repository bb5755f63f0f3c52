#pragma once

#include <cstring>

#include "core/error.h"
#include "core/hash.h"
#include "core/plan.h"

namespace depthscope {

// The headings that passes are listed under.
namespace group {
inline constexpr const char* color = "Colour";
inline constexpr const char* depth = "Depth";
inline constexpr const char* fields = "Fields";
inline constexpr const char* geometry = "Geometry";
inline constexpr const char* masks = "Masks";
inline constexpr const char* mixing = "Mixing";
}  // namespace group

inline constexpr Range any_metres{-1000, 1000};
inline constexpr Range positive_metres{0, 1000};

// What Pass::prepare reads its settings from and describes its step to.
class StepSetup {
 public:
  // `inputs` holds `in`, then the pass's other inputs, null where there is none.
  StepSetup(const PassEntry& entry, std::string label, std::vector<const PlaneInfo*> inputs,
            const Loaders& loaders, Step& step, PlaneInfo& output)
      : entry_(entry),
        label_(std::move(label)),
        inputs_(std::move(inputs)),
        loaders_(loaders),
        step_(step),
        output_(output) {}

  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key) const;
  [[nodiscard]] float real(std::string_view key) const;
  [[nodiscard]] const std::string& text(std::string_view key) const;
  [[nodiscard]] const std::vector<float>& reals(std::string_view key) const;
  [[nodiscard]] Vec3 vec3(std::string_view key) const;
  // `Enum` lists the parameter's choices in their order.
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view key) const {
    return static_cast<Enum>(choice_position(key));
  }

  [[nodiscard]] const PlaneInfo& in() const { return *inputs_.front(); }
  [[nodiscard]] const PlaneInfo* input(std::string_view key) const;
  // Says that these settings do not read an input, so that it need not be computed.
  void ignore_input(std::string_view key);
  // What it holds joins the step's fingerprint.
  [[nodiscard]] std::shared_ptr<const OwnedPlane> load_scene(const std::string& address);
  // Null where no file may be opened.
  [[nodiscard]] Models* models() const { return loaders_.models.get(); }
  // For what the step depends on besides its settings and inputs.
  void add_to_fingerprint(uint64_t digest);
  [[nodiscard]] uint64_t fingerprint() const { return step_.fingerprint; }

  // What --set calls the pass.
  [[nodiscard]] const std::string& label() const { return label_; }
  // The key at fault, should an Error be thrown from here on.
  void blame(std::string key) { culprit_ = std::move(key); }
  [[nodiscard]] const std::string& culprit() const { return culprit_; }

  template <class Block>
  void set_parameters(const Block& block) {
    static_assert(std::is_trivially_copyable_v<Block>);
    step_.parameters.resize(sizeof block);
    std::memcpy(step_.parameters.data(), &block, sizeof block);
  }
  // `fill` gets `count` zeroed elements. It is called later, and only if the step runs, so it must
  // own what it uses. `key` must cover all that the contents depend on.
  template <class T, class Fill>
  void add_table(const Hash& key, size_t count, Fill fill) {
    step_.tables.push_back({key.value(), [count, fill = std::move(fill)] {
                              std::vector<std::byte> bytes(count * sizeof(T));
                              fill(std::span(reinterpret_cast<T*>(bytes.data()), count));
                              return bytes;
                            }});
  }
  // Adds a table of Camera::ray for every pixel; see core/passes/rays.h.
  void add_ray_table(const Camera& camera);
  // The output has `in`'s camera unless this is called.
  void set_output_camera(const Camera& camera) { output_.camera = camera; }
  void keep_history(std::vector<Kind> kinds, bool first_is_output);
  // The kernel gets Call::motion.
  void read_motion() { step_.reads_motion = true; }
  // The same, and the camera is tracked where it has no poses.
  void follow_camera() { step_.reads_motion = step_.follows_camera = true; }
  // An object does the work, in place of a kernel. Its output cannot be a tensor.
  void run_object(ObjectDeclaration object);
  // In place of that, while a file is on its way: the output is blank, and lags.
  void await_file();
  // There is nothing to do: the output is `in` itself.
  void hand_on(std::string reason) { handed_on_ = std::move(reason); }
  [[nodiscard]] const std::string& handed_on() const { return handed_on_; }

 private:
  [[nodiscard]] int choice_position(std::string_view key) const;

  const PassEntry& entry_;
  std::string label_;
  std::vector<const PlaneInfo*> inputs_;
  const Loaders& loaders_;
  Step& step_;
  PlaneInfo& output_;
  std::string handed_on_, culprit_;
};

}  // namespace depthscope
