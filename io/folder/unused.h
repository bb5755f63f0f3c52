#pragma once

#include "io/folder/sequence.h"

// The images of a folder, and of those just below it, that do not become part of its recording.
namespace depthscope {

// Warns of all but those in `accounted`, which are used or have been warned of.
void warn_of_unused_images(const Listing& listing, Files accounted, Recording& recording);

// For a depth clip that is opened by its own name: warns of those named for a stream that it lacks.
void warn_of_streams_beside(const Path& clip, const Listing& listing, Recording& recording);

// Names the kind of the files that the folder holds instead, if any.
[[noreturn]] void fail_for_lack_of_depth(const Listing& listing);

}  // namespace depthscope
