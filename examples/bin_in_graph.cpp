// Bins lights that are already on the device, inside a CUDA graph.
#include <iostream>

#include "cuda_support.hpp"
#include "scene.hpp"

int main() try {
    const std::vector<froxel::Sphere> lights = example_lights();
    const froxel::Froxels froxels(example_view(), "60x34x64");
    froxel::CudaBinner binner;
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const auto spheres = device_array<froxel::Sphere>(lights.size());
    const auto cells = device_array<froxel::CellList>(froxels.cell_count());
    check(cudaMemcpyAsync(spheres.get(), lights.data(), lights.size() * sizeof(froxel::Sphere), cudaMemcpyDefault,
                          stream));

    // The first capacity is too small on purpose.
    std::shared_ptr<std::uint32_t> indices;
    for (std::uint32_t capacity = 1000; capacity != 0; capacity = binner.wait(stream)) {
        indices = device_array<std::uint32_t>(capacity);
        const froxel::DeviceJob job{spheres.get(), nullptr,       std::uint32_t(lights.size()),
                                    cells.get(),   indices.get(), capacity};
        binner.reserve(froxels, job);

        cudaGraph_t graph = nullptr;
        cudaGraphExec_t executable = nullptr;
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        binner.enqueue(froxels, job,
                       stream);  // Your own kernels, which move the lights or shade, go before and after it.
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiate(&executable, graph, 0));
        for (int frame = 0; frame < 100; ++frame) check(cudaGraphLaunch(executable, stream));
        check(cudaGraphExecDestroy(executable));
        check(cudaGraphDestroy(graph));
    }

    froxel::CellList cell{};
    check(cudaMemcpy(&cell, cells.get() + froxels.cell_of({0, 0, 0}), sizeof(cell), cudaMemcpyDefault));
    check(cudaStreamDestroy(stream));
    std::cout << "The origin's cell lists " << cell.count << " lights.\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
