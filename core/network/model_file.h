#pragma once

#include <string>

namespace depthscope::onnx {

// The bytes of an ONNX file, fit to hand to the runtime: they refer to no other file, and have lost
// their metadata, from which the runtime can be told to take its options. Throws Error.
std::string read_model_file(const std::string& path);

}  // namespace depthscope::onnx
