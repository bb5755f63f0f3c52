#pragma once

#include "core/owned_plane.h"
#include "fusion/mesh.h"

namespace depthscope::fusion {

// A mesh as an RGB-D camera would see it, which the renderer draws as it does any other frame.
struct MeshPicture {
  Camera eye;  // a pinhole, with its place in the world
  OwnedPlane depth;
  OwnedPlane color;  // with no pixels for a mesh without colours
};

// It runs on all threads. A triangle that reaches behind the eye is left out.
MeshPicture picture_of(const Mesh& mesh, const Camera& eye);

}  // namespace depthscope::fusion
