// Included by both GLSL and C++.
#ifndef DEPTHSCOPE_SHADERS_SPLAT_H
#define DEPTHSCOPE_SHADERS_SPLAT_H

#define DS_SPLAT_GROUP_WIDTH 32
#define DS_SPLAT_GROUP_HEIGHT 4

// A splat's key is the bits of its distance, which sort as the distances do, with its layer in
// the lowest of them.
#define DS_LAYER_BITS 15U
#define DS_EMPTY_KEY 0xFFFFFFFFU

#endif
