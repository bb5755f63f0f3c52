#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <string_view>

template <class Function>
PFN_vkVoidFunction replace(PFN_vkVoidFunction found, Function& real, Function ours) {
  if (found == nullptr) return nullptr;
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(ours);
}

// What stands in for the loader's function of this name: see pretence.cpp.
PFN_vkVoidFunction pretend(std::string_view name, PFN_vkVoidFunction found);
