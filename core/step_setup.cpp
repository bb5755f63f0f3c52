#include "core/step_setup.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/passes/rays.h"

namespace depthscope {
namespace {

class BlankObject final : public StageObject {
 public:
  RawView run(const Call& call) override {
    zeros_.resize(call.out.size.area());
    return {zeros_.data(), call.out.size, static_cast<size_t>(call.out.size.width), {}};
  }
  void set_pace(const Pace& pace) override {
    if (!pace.may_lag) fail("this chain was planned without its files, so it cannot run");
  }
  [[nodiscard]] Lag lag() const override { return Lag::behind; }

 private:
  std::vector<std::byte> zeros_;
};

}  // namespace

bool StepSetup::flag(std::string_view key) const { return std::get<bool>(entry_.value(key)); }
int StepSetup::integer(std::string_view key) const { return std::get<int>(entry_.value(key)); }
float StepSetup::real(std::string_view key) const { return std::get<float>(entry_.value(key)); }

const std::string& StepSetup::text(std::string_view key) const {
  return std::get<std::string>(entry_.value(key));
}

const std::vector<float>& StepSetup::reals(std::string_view key) const {
  return std::get<std::vector<float>>(entry_.value(key));
}

Vec3 StepSetup::vec3(std::string_view key) const {
  const std::vector<float>& numbers = reals(key);
  return {numbers.at(0), numbers.at(1), numbers.at(2)};
}

int StepSetup::choice_position(std::string_view key) const {
  const auto& choices = entry_.pass->parameters.at(entry_.pass->find_parameter(key)).choices;
  return static_cast<int>(std::ranges::find(choices, text(key)) - choices.begin());
}

const PlaneInfo* StepSetup::input(std::string_view key) const {
  return inputs_[1 + entry_.pass->find_input(key)];
}

void StepSetup::ignore_input(std::string_view key) {
  step_.inputs[1 + entry_.pass->find_input(key)] = no_plane;
}

std::shared_ptr<const OwnedPlane> StepSetup::load_scene(const std::string& address) {
  if (!loaders_.scene) fail("{}: saved scenes cannot be opened here", address);
  std::shared_ptr<const OwnedPlane> scene = loaders_.scene(address);
  const PlaneView pixels = scene->view();
  step_.fingerprint = Hash()
                          .add(step_.fingerprint)
                          .add(pixels.size)
                          .add_text({static_cast<const char*>(pixels.data), pixels.bytes()})
                          .value();
  return scene;
}

void StepSetup::add_to_fingerprint(uint64_t digest) {
  step_.fingerprint = Hash().add(step_.fingerprint).add(digest).value();
}

void StepSetup::add_ray_table(const Camera& camera) {
  const size_t stride = Rays{nullptr, camera.size}.stride();
  const size_t half = stride * camera.size.height;
  add_table<float>(Hash().add_text("rays").add(camera), 2 * half, [=](std::span<float> table) {
    parallel_for(camera.size.height, [&](int y, int /*worker*/) {
      for (int x = 0; x < camera.size.width; ++x) {
        const Vec2 ray = camera.ray({static_cast<float>(x), static_cast<float>(y)});
        table[y * stride + x] = ray.x;
        table[half + y * stride + x] = ray.y;
      }
    });
  });
}

void StepSetup::run_object(ObjectDeclaration object) {
  step_.type = std::string("ingest_") + kind_name(output_.kind);
  step_.object = std::move(object);
}

void StepSetup::await_file() {
  run_object({.make = [] { return std::make_unique<BlankObject>(); }, .can_lag = true});
  step_.is_loading = true;
}

void StepSetup::keep_history(std::vector<Kind> kinds, bool first_is_output) {
  step_.history = std::move(kinds);
  step_.output_is_history = first_is_output;
}

}  // namespace depthscope
