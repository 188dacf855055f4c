if(KINEO_RENDER)
  kineo_tests(gpu kineo::render Vulkan::Headers)
endif()
