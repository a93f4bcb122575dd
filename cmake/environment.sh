# Sourced by ./run and ./run-tests, with $root set: installs environment.yml into .env/ if it is missing or
# outdated, and defines froxel_env and froxel_build. Messages go to standard error.
# shellcheck shell=bash

prefix="${root:?}/.env"

# Runs a command with the environment's tools first, and without the caller's compiler settings.
froxel_env() {
    env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u LIBRARY_PATH -u CUDA_HOME -u CUDA_PATH \
        PATH="$prefix/bin:$PATH" CMAKE_PREFIX_PATH="$prefix" CC="$prefix/bin/gcc" CXX="$prefix/bin/g++" \
        CUDACXX="$prefix/bin/nvcc" CUDAHOSTCXX="$prefix/bin/g++" "$@"
}

# The stamp holds the path too, because an environment cannot be moved.
wanted_stamp() { echo "$prefix" && cat "$root/environment.yml"; }

install_environment() {
    local conda
    for conda in "${MAMBA_EXE:-micromamba}" micromamba mamba "${CONDA_EXE:-conda}" conda ""; do
        if [[ -z $conda ]]; then
            echo "Froxel installs its tools with micromamba, mamba or conda, and none is on PATH." >&2
            return 1
        fi
        command -v "$conda" > /dev/null && break
    done
    echo "Installing the tools and libraries into $prefix" >&2
    rm -rf "$prefix" "$root/build/CMakeCache.txt"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" env create --quiet --prefix "$prefix" --file "$root/environment.yml" >&2
    wanted_stamp > "$prefix/froxel-stamp"
}

ensure_environment() { wanted_stamp | cmp -s - "$prefix/froxel-stamp" || install_environment; }

# froxel_build TARGET. Says nothing when there is nothing to do.
froxel_build() (
    mkdir -p "$root/build"
    exec 9> "$root/build/lock" < /dev/null
    flock 9
    ensure_environment
    cd "$root" || exit
    if [[ ! -f build/CMakeCache.txt || ! -f build/build.ninja || -n ${FROXEL_CMAKE_ARGS:-} ]]; then
        read -ra arguments <<< "${FROXEL_CMAKE_ARGS:-}"
        froxel_env cmake --preset default --log-level=WARNING "${arguments[@]}" >&2
    fi
    if [[ $(froxel_env ninja -C build -n "$1") != *"no work to do"* ]]; then
        froxel_env ninja -C build -j "$(nproc)" "$1" >&2
    fi
)
