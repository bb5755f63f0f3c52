#pragma once

#include "app/viewer/state/notices.h"
#include "app/viewer/state/opened.h"
#include "fusion/growing_model.h"
#include "render/image_cache.h"
#include "render/stage.h"

namespace depthscope::viewer {

// The fused model of the open stream. It grows from the frames that are shown while a view has it.
class Modelling {
 public:
  Modelling(const interop::ScreenPath& path, std::function<void()> wake)
      : path_(path), wake_(std::move(wake)) {}
  ~Modelling();
  Modelling(const Modelling&) = delete;
  Modelling& operator=(const Modelling&) = delete;

  [[nodiscard]] const fusion::Settings& settings() const { return settings_; }
  // Any change but the crop box's starts the model again.
  void change(const fusion::Settings& settings);
  void reset() { needs_restart_ = true; }

  // Null until a view has asked for it.
  [[nodiscard]] const std::shared_ptr<fusion::GrowingModel>& model() const { return model_; }
  [[nodiscard]] const fusion::GrowingModel::Status& status() const { return status_; }
  [[nodiscard]] bool is_busy() const {
    return status_.is_busy || (model_ && model_->status().is_busy);
  }
  // In the model's world. It knows nothing until a frame has been fused.
  [[nodiscard]] const render::Stage& stage() const { return stage_; }
  // The cameras of the moment on show, with no pictures.
  [[nodiscard]] const std::vector<render::CloudPart>& cameras() const { return cameras_; }

  // Before the views: takes in what the model's thread has done.
  void begin_frame(const render::Submission& submission);
  // A view asks each frame. It gets the latest picture, with no depth before the first.
  render::CloudLayer look_from(size_t view, const Camera& eye);
  // After the views: hands on the frame on show. `revision` is the preset's, and `in_world` has
  // the path, where that is known beforehand. Returns whether the views should be framed again.
  bool end_frame(Opened& opened, uint64_t revision, const render::Stage& in_world,
                 Notices& notices);

 private:
  using Picture = std::shared_ptr<const fusion::MeshPicture>;

  void restart(const Opened& opened, uint64_t revision);
  bool offer(const Delivery& moment);
  void place_cameras(const Delivery& moment);
  bool follow(const Delivery& moment);
  render::PlaneImage image_of(const render::Submission& submission, const Picture& picture,
                              Kind kind);

  const interop::ScreenPath& path_;
  std::function<void()> wake_;
  fusion::Settings settings_;
  std::shared_ptr<fusion::GrowingModel> model_;
  fusion::GrowingModel::Status status_;
  std::weak_ptr<Stream> stream_;
  uint64_t revision_ = 0;
  render::Stage stage_{render::FixedTo::world};
  std::vector<render::CloudPart> cameras_;
  bool has_own_poses_ = false;
  uint64_t followed_ = 0;  // moments that the stage has heard of
  bool needs_restart_ = false, has_told_full_ = false;
  std::vector<bool> is_fused_;       // for each frame of a recording
  std::vector<int64_t> last_offer_;  // each camera's frame
  std::map<size_t, Camera> eyes_;    // of this frame
  std::map<size_t, render::CloudLayer> layers_;
  render::ImageCache<std::pair<Picture, Kind>> images_;
};

}  // namespace depthscope::viewer
