#pragma once

#include "render/host_splat.h"
#include "render/stage.h"
#include "shaders/shared.h"

namespace depthscope::render {

// The layers with colour that a blend can take: those that stand and look most like the eye.
std::vector<CloudLayer> layers_to_blend(std::span<const CloudLayer> layers, const Camera& eye);

// A blend's cameras as its shaders read them, and what they write back. See shaders/blend.glsl.
struct BlendRig {
  struct alignas(16) Lens {
    Lens() = default;
    Lens(const Camera& camera, const Camera& eye);

    AffineRows from_eye{Pose{}};
    Vec2 focal, centre;
    Distortion distortion;
    Vec2 size;
    float ray_limit_squared = 0;
  };
  struct Source {
    Source() = default;
    Source(const CloudLayer& layer, const Camera& eye);

    Lens depth, color;
    Vec3 color_place;
    alignas(16) Range brightness{0, 0};
  };
  struct alignas(16) Gain {
    Vec3 channels{1, 1, 1};
  };
  struct ScorePart {
    float squared_error = 0, pixels = 0;
  };

  // Of up to DS_BLEND_CAMERAS layers.
  BlendRig(std::span<const CloudLayer> layers, const PlaneImage& real_picture, const Camera& eye);
  // Of a picture of this size. None when no pixel counted.
  [[nodiscard]] std::optional<BlendScore> score(Size size) const;

  std::array<Source, DS_BLEND_CAMERAS> sources;
  Source real;
  std::array<Gain, DS_BLEND_CAMERAS> gains;
  std::array<ScorePart, DS_SCORE_PARTS> score_parts;
};

// The variant of the blend's shaders that these need.
uint32_t blend_variant(std::span<const CloudLayer> layers, const PlaneImage& real_picture);

// Fills a blend with every part but one camera's, and looks from that camera's place, with its
// picture as the real one. False when it has no picture or no place, or no other camera has.
bool leave_out(const Stage& stage, size_t camera, std::span<const CloudPart> parts,
               CloudDrawing& cloud);

}  // namespace depthscope::render
