#include "python/host_arrays.hpp"

#include <pthread.h>

#include <atomic>
#include <mutex>

#include "base/error.hpp"
#include "builder/cuda/accelerator.hpp"
#include "builder/device_binner.hpp"

namespace froxel::python {
namespace {

// Binners keep their memory from call to call.
struct Binners {
    std::mutex mutex;
    std::unique_ptr<Binner> cpu, cuda;
};

// They are never destroyed, since CUDA may end before static objects do.
Binners* binners = new Binners;
std::atomic<bool> has_started_cuda = false;
bool has_lost_cuda = false;

// Another thread of the parent may have held the mutex, with a binner half-way through a frame.
void start_afresh_in_child() {
    binners = new Binners;
    has_lost_cuda = has_started_cuda;
}

[[maybe_unused]] const int watches_forks = pthread_atfork(nullptr, nullptr, start_afresh_in_child);

}  // namespace

bool has_cuda() {
    if (has_lost_cuda) return false;
    has_started_cuda = true;
    return !cuda::cards().found.empty();
}

void with_binner(bool uses_cuda, const std::function<void(Binner&)>& work) {
    const std::scoped_lock lock(binners->mutex);
    if (!uses_cuda) {
        if (!binners->cpu) binners->cpu = make_cpu_binner();
        return work(*binners->cpu);
    }
    if (has_lost_cuda) throw Error("cannot use cuda after a fork; start processes with the 'spawn' method");
    if (!has_cuda()) throw Error("cannot use cuda: " + cuda::cards().why_none);
    const auto& card = cuda::cards().found.front();
    const cuda::DeviceScope scope(card.ordinal);
    if (!binners->cuda) binners->cuda = std::make_unique<DeviceBinner>(cuda::make_accelerator(card), froxel_method());
    work(*binners->cuda);
}

}  // namespace froxel::python
