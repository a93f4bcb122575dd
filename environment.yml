# Everything that Froxel needs to build, run and test. `./run` installs it into .env/.
channels: [conda-forge, nodefaults]
dependencies:
  # toolchain
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cccl
  - gxx=14
  - cmake>=3.25
  - ninja
  # Vulkan
  - libvulkan-headers=1.4
  - libvulkan-loader=1.4
  - vulkan-validation-layers=1.4
  - mesa-lavapipe>=26
  - shaderc
  # viewer
  - glfw>=3.4
  - imgui=1.92.8
  - glm=1.0
  - vulkan-memory-allocator=3
  # files and command line
  - nlohmann_json=3
  - cli11=2
  - minizip=4
  - libpng
  - zlib
  - libdeflate
  - libjpeg-turbo>=3
  - libwebp-base
  - openexr>=3.3
  - pugixml
  - libtinyobjloader
  - laszip
  - draco
  - meshoptimizer>=1.0
  - tbb-devel
  # the Python package
  - python=3.12
  - pip
  - nanobind=2
  - scikit-build-core
  - numpy
  # tests and lint
  - gtest=1.17
  - gmock=1.17
  - clang-tools=22
  - clang-22  # The headers that clang-tidy needs.
  - shellcheck
  - xorg-xvfb-server
  - xdotool
  - pytest
  - ruff
  - mypy
