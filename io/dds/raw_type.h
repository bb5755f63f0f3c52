#pragma once

#include <string>

#include "io/support/bytes.h"

struct ddsi_serdata;  // NOLINT(readability-identifier-naming): Cyclone's
struct ddsi_sertype;  // NOLINT(readability-identifier-naming): Cyclone's

// A DDS type without a key, whose samples stay serialised. Cyclone only carries them, so the
// readers and writers of recordings serve the network too, and no image is unpacked twice.
namespace depthscope::dds {

// For dds_create_topic_sertype, which takes it over when it succeeds.
ddsi_sertype* new_raw_type(const std::string& name);
// For dds_writecdr, which takes it over. The size must be a multiple of four.
ddsi_serdata* new_raw_sample(const ddsi_sertype* type, Blob message);
// Lets go of a sample from dds_takecdr.
Blob take_message(ddsi_serdata* sample);

}  // namespace depthscope::dds
