#pragma once

#include <cstring>
#include <map>
#include <string_view>

#include "render/canvas.h"

namespace depthscope::render {

enum class Filter { nearest, linear };

struct Texture {
  const Image* image = nullptr;
  Filter filter = Filter::nearest;
};

// What a draw or a dispatch reads: textures at bindings 0, 1 and 3, and a storage image at 2.
struct Bindings {
  Texture first, second;
  const Image* storage = nullptr;
  Texture third;
  // For a blend: an array at 4, and a buffer that is read at 5 and written at 6.
  std::span<const Texture> planes;
  const HostBuffer* buffer = nullptr;
};

struct GraphicsSpec {
  std::string_view vertex_shader;  // a file's name in shaders/
  std::string_view fragment_shader;
  uint32_t vertex_bytes = 0;
  std::span<const VkVertexInputAttributeDescription> attributes;
  bool blends = false;
  uint32_t variant = 0;  // the fragment shader's: see shaders/shared.h
};

struct Pipeline {
  Owned<VkPipeline> handle;
  VkPipelineBindPoint bind_point;
};

// Makes and binds pipelines. They share one layout, of pushed descriptors and constants, so there
// are no descriptor sets to keep in step with images that come and go.
class Pipelines {
 public:
  Pipelines(const Device& device, const RenderPass& pass);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Pipeline graphics(const GraphicsSpec& spec) const;
  [[nodiscard]] Pipeline compute(std::string_view shader, uint32_t variant) const;

  template <class Constants>
  void bind(VkCommandBuffer commands, const Pipeline& pipeline, const Bindings& bindings,
            const Constants& constants) const {
    bind_images(commands, pipeline, bindings);
    push(commands, constants);
  }
  void bind_images(VkCommandBuffer commands, const Pipeline& pipeline,
                   const Bindings& bindings) const;
  template <class Constants>
  void push(VkCommandBuffer commands, const Constants& constants) const {
    static_assert(sizeof(Constants) <= constant_bytes);
    std::array<std::byte, constant_bytes> all{};  // cover.vert reads every one
    std::memcpy(all.data(), &constants, sizeof constants);
    vkCmdPushConstants(commands, layout_.get(), stages, 0, constant_bytes, all.data());
  }

 private:
  static constexpr uint32_t constant_bytes = 128;  // what every device has
  static constexpr VkShaderStageFlags stages =
      VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

  const Device& device_;
  VkRenderPass pass_;
  Owned<VkSampler> nearest_, linear_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
};

// The pipelines of one compute shader, or of one fragment shader after cover.vert. Each is made
// when it is first asked for.
class Variants {
 public:
  Variants(const Pipelines& pipelines, std::string_view shader)
      : pipelines_(pipelines), shader_(shader) {}

  const Pipeline& operator[](uint32_t variant) const;

 private:
  const Pipelines& pipelines_;
  std::string_view shader_;
  mutable std::map<uint32_t, Pipeline> made_;
};

// Runs the bound fragment shader over a rectangle, for a pipeline made with cover.vert.
void cover(VkCommandBuffer commands, const Rect& area);

}  // namespace depthscope::render
