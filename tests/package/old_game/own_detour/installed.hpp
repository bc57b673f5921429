#pragma once

#include <dlfcn.h>

#include <cstring>

#define EXPORTED __attribute__((visibility("default")))

/// The installed Detour's method, for a stand-in that must really work. It takes its object first.
template <class Function>
Function* installed(const char* symbol) {
    void* const address = dlsym(RTLD_NEXT, symbol);
    Function* function;
    std::memcpy(static_cast<void*>(&function), static_cast<const void*>(&address), sizeof address);
    return function;
}
