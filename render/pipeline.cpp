#include "render/pipeline.h"

#include <algorithm>

#include "core/embedded.h"
#include "shaders/shared.h"

namespace depthscope {
std::span<const EmbeddedFile> embedded_shaders();
}

namespace depthscope::render {
namespace {

constexpr std::array binding_types{
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
constexpr uint32_t planes_binding = 4, plane_count = 2 * DS_BLEND_CAMERAS;

Owned<VkShaderModule> load_shader(const Device& device, std::string_view name) {
  const std::string_view code =
      std::ranges::find(embedded_shaders(), std::string(name) + ".spv", &EmbeddedFile::name)->bytes;
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size(),
                                      .pCode = reinterpret_cast<const uint32_t*>(code.data())};
  return make_owned(device.handle(), info, vkCreateShaderModule, vkDestroyShaderModule,
                    "loading a shader");
}

// It points at `variant`.
VkSpecializationInfo specialise(const uint32_t& variant) {
  static constexpr VkSpecializationMapEntry entry{0, 0, sizeof variant};
  return {1, &entry, sizeof variant, &variant};
}

VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind,
                                      const Owned<VkShaderModule>& shader,
                                      const VkSpecializationInfo* variant = nullptr) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = kind,
          .module = shader.get(),
          .pName = "main",
          .pSpecializationInfo = variant};
}

Owned<VkSampler> make_sampler(const Device& device, VkFilter filter) {
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filter,
                                 .minFilter = filter,
                                 .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
  return make_owned(device.handle(), info, vkCreateSampler, vkDestroySampler, "creating a sampler");
}

VkPipelineColorBlendAttachmentState blending(bool blends) {
  return {.blendEnable = blends,
          .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
          .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                            VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

constexpr VkPipelineInputAssemblyStateCreateInfo triangles{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo filled{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineMultisampleStateCreateInfo one_sample{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo dynamic_area{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = dynamic_states.size(),
    .pDynamicStates = dynamic_states.data()};

}  // namespace

Pipelines::Pipelines(const Device& device, const RenderPass& pass)
    : device_(device),
      pass_(pass.handle()),
      nearest_(make_sampler(device, VK_FILTER_NEAREST)),
      linear_(make_sampler(device, VK_FILTER_LINEAR)) {
  std::array<VkDescriptorSetLayoutBinding, binding_types.size()> bindings{};
  for (uint32_t i = 0; i < bindings.size(); ++i) bindings[i] = {i, binding_types[i], 1, stages};
  bindings[planes_binding].descriptorCount = plane_count;
  const VkDescriptorSetLayoutCreateInfo set{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
      .bindingCount = bindings.size(),
      .pBindings = bindings.data()};
  set_layout_ = make_owned(device.handle(), set, vkCreateDescriptorSetLayout,
                           vkDestroyDescriptorSetLayout, "creating a descriptor layout");

  VkDescriptorSetLayout set_layout = set_layout_.get();
  const VkPushConstantRange constants{stages, 0, constant_bytes};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set_layout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
  layout_ = make_owned(device.handle(), layout, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                       "creating a pipeline layout");
}

Pipeline Pipelines::graphics(const GraphicsSpec& spec) const {
  const auto vertex = load_shader(device_, spec.vertex_shader);
  const auto fragment = load_shader(device_, spec.fragment_shader);
  const VkSpecializationInfo variant = specialise(spec.variant);
  const std::array shaders{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                           stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment, &variant)};
  const VkVertexInputBindingDescription buffer{0, spec.vertex_bytes, VK_VERTEX_INPUT_RATE_VERTEX};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = spec.attributes.empty() ? 0U : 1U,
      .pVertexBindingDescriptions = &buffer,
      .vertexAttributeDescriptionCount = static_cast<uint32_t>(spec.attributes.size()),
      .pVertexAttributeDescriptions = spec.attributes.data()};
  const VkPipelineColorBlendAttachmentState attachment = blending(spec.blends);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &attachment};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = shaders.size(),
                                          .pStages = shaders.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &triangles,
                                          .pViewportState = &one_viewport,
                                          .pRasterizationState = &filled,
                                          .pMultisampleState = &one_sample,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic_area,
                                          .layout = layout_.get(),
                                          .renderPass = pass_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "creating a pipeline");
  return {{device_.handle(), pipeline, vkDestroyPipeline}, VK_PIPELINE_BIND_POINT_GRAPHICS};
}

Pipeline Pipelines::compute(std::string_view shader, uint32_t variant) const {
  const VkSpecializationInfo special = specialise(variant);
  const auto code = load_shader(device_, shader);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, code, &special),
      .layout = layout_.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "creating a pipeline");
  return {{device_.handle(), pipeline, vkDestroyPipeline}, VK_PIPELINE_BIND_POINT_COMPUTE};
}

void Pipelines::bind_images(VkCommandBuffer commands, const Pipeline& pipeline,
                            const Bindings& bindings) const {
  const std::array textures{bindings.first, bindings.second, Texture{bindings.storage},
                            bindings.third};
  const auto describe = [&](const Texture& texture) -> VkDescriptorImageInfo {
    return {texture.filter == Filter::linear ? linear_.get() : nearest_.get(),
            texture.image->view(), VK_IMAGE_LAYOUT_GENERAL};
  };
  std::array<VkWriteDescriptorSet, binding_types.size()> writes{};
  uint32_t count = 0;
  const auto write = [&](uint32_t binding) -> VkWriteDescriptorSet& {
    return writes[count++] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                              .dstBinding = binding,
                              .descriptorCount = binding == planes_binding ? plane_count : 1,
                              .descriptorType = binding_types[binding]};
  };
  std::array<VkDescriptorImageInfo, textures.size()> images{};
  for (uint32_t i = 0; i < textures.size(); ++i) {
    if (!textures[i].image) continue;
    images[i] = describe(textures[i]);
    write(i).pImageInfo = &images[i];
  }
  std::array<VkDescriptorImageInfo, plane_count> planes{};
  if (!bindings.planes.empty()) {
    // Every element must be valid, whether it is read or not.
    for (size_t i = 0; i < planes.size(); ++i)
      planes[i] = describe(bindings.planes[i % bindings.planes.size()]);
    write(planes_binding).pImageInfo = planes.data();
  }
  VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
  if (bindings.buffer != nullptr) {
    buffer.buffer = bindings.buffer->handle();
    write(planes_binding + 1).pBufferInfo = &buffer;
    write(planes_binding + 2).pBufferInfo = &buffer;
  }
  vkCmdBindPipeline(commands, pipeline.bind_point, pipeline.handle.get());
  vkCmdPushDescriptorSetKHR(commands, pipeline.bind_point, layout_.get(), 0, count, writes.data());
}

const Pipeline& Variants::operator[](uint32_t variant) const {
  Pipeline& pipeline = made_[variant];
  if (!pipeline.handle) {
    pipeline =
        shader_.ends_with(".comp")
            ? pipelines_.compute(shader_, variant)
            : pipelines_.graphics(
                  {.vertex_shader = "cover.vert", .fragment_shader = shader_, .variant = variant});
  }
  return pipeline;
}

void cover(VkCommandBuffer commands, const Rect& area) {
  set_viewport(commands, area);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

}  // namespace depthscope::render
