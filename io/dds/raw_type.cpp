#include "io/dds/raw_type.h"

#include <dds/dds.h>
#include <dds/ddsi/ddsi_serdata.h>
#include <dds/ddsi/q_radmin.h>

#include <algorithm>

namespace depthscope::dds {
namespace {

struct RawSample : ddsi_serdata {
  Blob message;
};

Bytes bytes_of(const ddsi_serdata* sample) {
  return static_cast<const RawSample*>(sample)->message.bytes;
}

ddsi_serdata* new_sample(const ddsi_sertype* type, ddsi_serdata_kind kind, Blob message) {
  auto* sample = new RawSample{};
  ddsi_serdata_init(sample, type, kind);
  sample->message = std::move(message);
  return sample;
}

// Null, which drops the sample, where memory runs out: nothing may be thrown through C.
template <class Fill>
ddsi_serdata* received(const ddsi_sertype* type, ddsi_serdata_kind kind, size_t size,
                       const Fill& fill) {
  try {
    const Buffer buffer((size + 3) / 4 * 4);
    std::fill(buffer.data + fill(buffer.data), buffer.data + buffer.bytes.size(), std::byte{});
    return new_sample(type, kind, buffer.part(buffer.bytes.first(size)));
  } catch (const std::exception&) {
    return nullptr;
  }
}

// They come in order, and may overlap.
ddsi_serdata* from_fragments(const ddsi_sertype* type, ddsi_serdata_kind kind,
                             const nn_rdata* first, size_t size) {
  return received(type, kind, size, [&](std::byte* out) {
    size_t filled = 0;
    for (const nn_rdata* part = first; part != nullptr && part->min <= filled;
         part = part->nextfrag) {
      const size_t end = std::min<size_t>(part->maxp1, size);
      if (end <= filled) continue;
      const unsigned char* payload = NN_RMSG_PAYLOADOFF(part->rmsg, NN_RDATA_PAYLOAD_OFF(part));
      std::memcpy(out + filled, payload + (filled - part->min), end - filled);
      filled = end;
    }
    return filled;
  });
}

ddsi_serdata* from_pieces(const ddsi_sertype* type, ddsi_serdata_kind kind,
                          ddsrt_msg_iovlen_t count, const ddsrt_iovec_t* pieces, size_t size) {
  return received(type, kind, size, [&](std::byte* out) {
    size_t filled = 0;
    for (const ddsrt_iovec_t& piece : std::span(pieces, count)) {
      const size_t length = std::min(piece.iov_len, size - filled);
      std::memcpy(out + filled, piece.iov_base, length);
      filled += length;
    }
    return filled;
  });
}

ddsi_serdata* empty_key(const ddsi_sertype* type) {
  return received(type, SDK_KEY, 0, [](std::byte*) { return 0; });
}

ddsi_serdata_ops sample_operations() {
  ddsi_serdata_ops ops{};
  ops.eqkey = [](const ddsi_serdata*, const ddsi_serdata*) { return true; };
  ops.get_size = [](const ddsi_serdata* sample) -> uint32_t { return bytes_of(sample).size(); };
  ops.from_ser = from_fragments;
  ops.from_ser_iov = from_pieces;
  ops.from_keyhash = [](const ddsi_sertype* type, const ddsi_keyhash*) { return empty_key(type); };
  ops.from_sample = [](const ddsi_sertype* type, ddsi_serdata_kind, const void*) {
    return empty_key(type);
  };
  ops.to_ser = [](const ddsi_serdata* sample, size_t start, size_t size, void* out) {
    std::memcpy(out, bytes_of(sample).data() + start, size);
  };
  ops.to_ser_ref = [](const ddsi_serdata* sample, size_t start, size_t size, ddsrt_iovec_t* out) {
    *out = {const_cast<std::byte*>(bytes_of(sample).data() + start), size};
    return ddsi_serdata_ref(sample);
  };
  ops.to_ser_unref = [](ddsi_serdata* sample, const ddsrt_iovec_t*) { ddsi_serdata_unref(sample); };
  ops.to_sample = [](const ddsi_serdata*, void*, void**, void*) { return false; };
  ops.to_untyped = [](const ddsi_serdata* sample) {
    ddsi_serdata* key = empty_key(sample->type);
    if (key != nullptr) key->type = nullptr;
    return key;
  };
  ops.untyped_to_sample = [](const ddsi_sertype*, const ddsi_serdata*, void*, void**, void*) {
    return true;
  };
  ops.free = [](ddsi_serdata* sample) { delete static_cast<RawSample*>(sample); };
  ops.print = [](const ddsi_sertype*, const ddsi_serdata*, char* text, size_t) -> size_t {
    *text = '\0';
    return 0;
  };
  ops.get_keyhash = [](const ddsi_serdata*, ddsi_keyhash* hash, bool) { *hash = {}; };
  return ops;
}

// Those on unpacked samples have nothing to do, as there are none.
ddsi_sertype_ops type_operations() {
  ddsi_sertype_ops ops{};
  ops.version = ddsi_sertype_v0;
  ops.free = [](ddsi_sertype* type) {
    ddsi_sertype_fini(type);
    delete type;
  };
  ops.zero_samples = [](const ddsi_sertype*, void*, size_t) {};
  ops.realloc_samples = [](void** samples, const ddsi_sertype*, void*, size_t, size_t count) {
    std::fill_n(samples, count, nullptr);
  };
  ops.free_samples = [](const ddsi_sertype*, void**, size_t, dds_free_op_t) {};
  ops.equal = [](const ddsi_sertype*, const ddsi_sertype*) { return true; };  // the names are alike
  ops.hash = [](const ddsi_sertype*) -> uint32_t { return 0; };
  return ops;
}

}  // namespace

ddsi_sertype* new_raw_type(const std::string& name) {
  static const ddsi_sertype_ops on_types = type_operations();
  static const ddsi_serdata_ops on_samples = sample_operations();
  auto* type = new ddsi_sertype{};
  ddsi_sertype_init_flags(type, name.c_str(), &on_types, &on_samples,
                          DDSI_SERTYPE_FLAG_TOPICKIND_NO_KEY);
  return type;
}

ddsi_serdata* new_raw_sample(const ddsi_sertype* type, Blob message) {
  return new_sample(type, SDK_DATA, std::move(message));
}

Blob take_message(ddsi_serdata* sample) {
  Blob message = static_cast<const RawSample*>(sample)->message;
  ddsi_serdata_unref(sample);
  return message;
}

}  // namespace depthscope::dds
