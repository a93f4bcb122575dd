add_library(froxel_viewer STATIC
  cascades.cpp dense_raster.cpp depth_maps.cpp device_meshes.cpp
  device_scene.cpp device_textures.cpp draw_list.cpp environment.cpp frame_setup.cpp frame_times.cpp image.cpp
  lamps.cpp lighting_maps.cpp look.cpp orbit.cpp pass_timer.cpp passes.cpp pipelines.cpp raster_pipeline.cpp renderer.cpp
  scene_limits.cpp targets.cpp visible_cells.cpp)
target_link_libraries(froxel_viewer PUBLIC froxel_interop froxel_scene)
set(shaders
  accumulate.comp albedo_table.comp ao_blur.comp backdrop.comp background.comp bloom.comp census.comp debug.comp
  dense.comp develop.comp forward.frag glow.comp gtao.comp halve.comp height_ao.comp large.frag large.vert
  layers.comp mesh.vert meter.comp probe.comp reset_depths.comp resolve.comp shadow.frag
  surfaces.comp temporal.comp triangles.frag unpack.comp)
list(TRANSFORM shaders PREPEND "${PROJECT_SOURCE_DIR}/shaders/passes/")
froxel_shaders(froxel_viewer ${shaders})
