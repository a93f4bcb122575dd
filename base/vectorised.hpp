#pragma once

// Compiles a function for three generations of processor, of which the loader picks one. They give the same bits only
// in a file that is compiled with -ffp-contract=off.
#if defined(__x86_64__) && !defined(__clang__)
#define FROXEL_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define FROXEL_VECTORISED
#endif
