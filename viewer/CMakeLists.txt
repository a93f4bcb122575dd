add_library(froxel_viewer STATIC
  frame_setup.cpp look.cpp pass_timer.cpp passes.cpp pipelines.cpp renderer.cpp targets.cpp
  geometry/dense_raster.cpp geometry/device_meshes.cpp geometry/device_scene.cpp geometry/device_textures.cpp
  geometry/draw_list.cpp geometry/scene_limits.cpp
  lighting/environment.cpp lighting/lighting_maps.cpp lighting/visible_cells.cpp
  shadows/cascades.cpp shadows/depth_maps.cpp shadows/shadow_casters.cpp)
target_link_libraries(froxel_viewer PUBLIC froxel_interop froxel_scene)
set(shaders
  accumulate.comp albedo_table.comp ao_blur.comp backdrop.comp background.comp bloom.comp census.comp debug.comp
  dense.comp develop.comp forward.frag glow.comp gtao.comp halve.comp height_ao.comp large.frag large.vert
  layers.comp mesh.vert meter.comp probe.comp reset_depths.comp resolve.comp shadow.frag
  surfaces.comp temporal.comp triangles.frag unpack.comp)
list(TRANSFORM shaders PREPEND "${PROJECT_SOURCE_DIR}/shaders/passes/")
froxel_shaders(froxel_viewer ${shaders})
