#pragma once

#include "app/commands/drawing/view_feed.h"
#include "fusion/mesh.h"
#include "render/flight.h"
#include "render/studio.h"

namespace depthscope {

// Lays out a rig's planes as the options ask. Colours and the viewpoint are chosen for the first
// frame that has readings and then held, so that a video is steady.
class ViewComposer {
 public:
  ViewComposer(const ViewOptions& view, const Rig& rig, const std::deque<ViewFeed>& feeds);

  [[nodiscard]] Size size() const { return size_; }
  // Before the first picture: the viewpoint will also hold the frame that the feeds have now.
  void make_room() { stage_.make_room_for(posed_depths()); }
  // Before the first picture.
  void fly(const render::Flight& flight, render::FlightSpan span) {
    flight_ = flight;
    span_ = span;
  }
  void fly_to(int64_t frame) { flown_frame_ = frame; }
  render::Scene compose(render::Studio& studio);
  // For the model's view, which hears of every frame that is fused, drawn or not.
  void follow(int64_t frame);
  render::Scene compose(render::Studio& studio, const fusion::Mesh& model);
  // How many of the pictures so far lack a camera's cloud, for want of its pose.
  [[nodiscard]] int64_t unplaced() const { return unplaced_; }
  // Of the pictures so far, against the camera that is left out.
  [[nodiscard]] std::optional<render::BlendScore> mean_score() const;

 private:
  [[nodiscard]] std::vector<render::PosedDepth> posed_depths() const;
  void survey();
  void frame_orbit();
  [[nodiscard]] Rect tile(size_t camera) const;
  render::PlaneImage add(render::Studio& studio, size_t camera, const ViewFeed::Plane& plane);
  render::PlaneDrawing plane_drawing(render::Studio& studio, size_t camera);
  render::CloudDrawing cloud_drawing(render::Studio& studio);

  const ViewOptions& view_;
  const std::deque<ViewFeed>& feeds_;
  Size tiles_;  // columns and rows of a 2D view
  Size size_;
  bool is_settled_ = false, has_drawn_model_ = false;
  Range range_;
  render::Palette palette_;
  render::Orbit orbit_;
  render::Flight flight_;
  render::FlightSpan span_;
  int64_t flown_frame_ = 0;
  render::Stage stage_;
  std::vector<std::optional<Range>> brightness_;  // for each camera
  std::optional<size_t> left_out_;
  std::vector<std::shared_ptr<std::optional<render::BlendScore>>> scores_;
  int64_t unplaced_ = 0;
};

}  // namespace depthscope
