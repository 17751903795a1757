// Variables that others look for in the program itself.
extern "C" {

// On a laptop with two GPUs, these ask NVIDIA's and AMD's drivers for the fast one.
[[gnu::dllexport]] unsigned long NvOptimusEnablement = 1;
[[gnu::dllexport]] int AmdPowerXpressRequestHighPerformance = 1;

// No shell of Windows expands run_*.mat, so the C runtime is to.
int _dowildcard = -1;
}
