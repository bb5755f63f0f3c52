// Arrays, and the surface objects that write to them.

#include "tests/cuda_shim/surfaces.h"

#include <map>

#include "tests/cuda_shim/block.h"
#include "tests/cuda_shim/junk.h"

namespace depthscope::shim {
namespace {

std::map<cudaSurfaceObject_t, cudaArray_t> surfaces;
// Unlike anything else in a kernel's arguments, so that graphs can be searched for one.
cudaSurfaceObject_t last_surface = 0x5f5f'ace0'0000'0000;
std::map<cudaArray_t, Junk> own_texels;

bool is_whole(const cudaArray& array, size_t left, size_t top, size_t row_bytes, size_t rows) {
  return left == 0 && top == 0 && row_bytes == array.width * array.texel_bytes &&
         rows == static_cast<size_t>(array.height);
}

}  // namespace

size_t texel_bytes(const cudaChannelFormatDesc& format) {
  const auto is = [&](int first, int others, cudaChannelFormatKind kind) {
    return format.x == first && format.y == others && format.z == others && format.w == others &&
           format.f == kind;
  };
  if (is(8, 0, cudaChannelFormatKindUnsigned)) return 1;
  require(is(8, 8, cudaChannelFormatKindUnsigned) || is(32, 0, cudaChannelFormatKindFloat),
          "a channel format other than RGBA8, R32F or R8", cudaErrorInvalidChannelDescriptor);
  return 4;
}

void write_surface(cudaSurfaceObject_t surface, int x_bytes, int y, const void* texel,
                   size_t bytes) {
  const auto found = surfaces.find(surface);
  if (found == surfaces.end()) return trap("a store to a surface that does not exist");
  const cudaArray& array = *found->second;
  if (bytes != array.texel_bytes) return trap("a surface store that is not of one texel");
  if (x_bytes % bytes != 0) return trap("a surface store whose x is not in bytes");
  int x = x_bytes / static_cast<int>(bytes);
  if (x < 0 || y < 0 || x >= array.width || y >= array.height) {
    return trap("a surface store out of bounds");
  }
  if (array.claim_for_writing && !array.claim_for_writing()) {
    return trap("a store to an image that Vulkan still owns");
  }
  if (settings().mirrors_surfaces) x = array.width - 1 - x;
  std::memcpy(array.texels + y * array.pitch + x * bytes, texel, bytes);
}

}  // namespace depthscope::shim

using namespace depthscope::shim;

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return call([&] {
    const size_t bytes = texel_bytes(*format);
    Junk texels(width * height * bytes);
    *array = new cudaArray{texels.data(),
                           width * bytes,
                           static_cast<int>(width),
                           static_cast<int>(height),
                           bytes,
                           (flags & cudaArraySurfaceLoadStore) != 0};
    own_texels.emplace(*array, std::move(texels));
    ++tally().live_objects;
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return release([&] {
    require(own_texels.contains(array), "freeing a level of a mipmapped array");
    require(array->surface_count == 0, "freeing an array before its surface");
    drain_all_streams();
    own_texels.erase(array);
    delete array;
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t to_pitch, cudaArray_const_t array,
                                       size_t left, size_t top, size_t row_bytes, size_t rows,
                                       cudaMemcpyKind direction, cudaStream_t stream) {
  return call([&] {
    require(direction == cudaMemcpyDeviceToHost && is_whole(*array, left, top, row_bytes, rows),
            "a copy of other than a whole array to the host");
    enqueue(stream, [=] { copy_rows(to, to_pitch, array->texels, array->pitch, row_bytes, rows); });
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t left, size_t top, const void* from,
                                     size_t from_pitch, size_t row_bytes, size_t rows,
                                     cudaMemcpyKind direction, cudaStream_t stream) {
  return call([&] {
    require(direction == cudaMemcpyDeviceToDevice && is_whole(*array, left, top, row_bytes, rows),
            "a copy to other than a whole array from the device");
    enqueue(stream,
            [=] { copy_rows(array->texels, array->pitch, from, from_pitch, row_bytes, rows); });
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return call([&] {
    require(resource->resType == cudaResourceTypeArray, "a surface of other than a plain array");
    cudaArray_t array = resource->res.array.array;
    cudaResourceDesc expected;
    std::memset(&expected, 0, sizeof expected);
    expected.res.array.array = array;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    require(std::memcmp(&expected, resource, sizeof expected) == 0, "a descriptor is not zeroed");
    require(array->allows_surfaces, "a surface of an array without cudaArraySurfaceLoadStore");
    ++array->surface_count;
    *surface = surfaces.emplace(++last_surface, array).first->first;
    ++tally().live_objects;
  });
}

// Queued kernels are left to find that it has gone.
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return release([&] {
    require(surfaces.contains(surface), "destroying an unknown surface");
    --surfaces[surface]->surface_count;
    surfaces.erase(surface);
    require(!is_held_by_graph(surface), "destroying a surface before the graphs that hold it");
  });
}
