// Included by both GLSL and C++.
#ifndef DEPTHSCOPE_SHADERS_SHARED_H
#define DEPTHSCOPE_SHADERS_SHARED_H

#define DS_SPLAT_GROUP_WIDTH 32
#define DS_SPLAT_GROUP_HEIGHT 4

#define DS_LARGEST_HALF_SIZE 6  // of a point of size 1, in pixels
#define DS_LARGEST_POINT_SIZE 8
#define DS_NEAREST_M 1e-4
#define DS_FARTHEST_M 1e9  // as in core/passes/ingest.h

// A pixel's key is the bits of its distance, which sort as the distances do, with its layer in as
// few of the lowest as the layers need.
#define DS_EMPTY_KEY 0xFFFFFFFFU

#define DS_BLEND_CAMERAS 8
#define DS_BLEND_GROUP_WIDTH 16
#define DS_BLEND_GROUP_HEIGHT 8
#define DS_SCORE_PARTS 64           // sums of squared error, which the host adds up
#define DS_BLEND_GAINS_OFFSET 2304  // in the bytes of a BlendRig
#define DS_BLEND_SCORES_OFFSET 2432

// The bits of a shader's variant. A driver that runs on the CPU takes both sides of every branch,
// so what is not wanted has to be compiled out.
#define DS_LENS 1U          // the camera has distortion
#define DS_COLOR 2U         // a colour image is read
#define DS_DEPTH 4U         // a depth is read, or is mapped to colours
#define DS_TENSOR 8U        // a tensor is read
#define DS_SHADED 16U       // the surface is lit
#define DS_POINTS 32U       // it is made of flat points
#define DS_HIDDEN 64U       // the colour camera may not see all of it
#define DS_LAYERED 128U     // other layers are drawn too
#define DS_BLENDED 256U     // colour is shrunk, so its pixels are blended
#define DS_BRIGHTNESS 512U  // a field is read, and shown in grey
#define DS_APART 1024U      // colour and depth come from different cameras
#define DS_DROPPED 2048U    // what a mask has cut away is shown, dimly
#define DS_COUNT_SHIFT 12   // the bits from here on count a blend's cameras

#endif
