// The one translation unit that holds the Vulkan Memory Allocator's implementation.
#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>
