#include "harness/subjects/adapter.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <new>

#include <fmt/core.h>

namespace vicinity::subjects {
namespace {

const VicinityAdapter* started(const VicinityAdapter* adapter) {
    const auto out_of_memory = [] {
        if (std::get_new_handler() != nullptr) std::get_new_handler()();
    };
    if (const char* const complaint = adapter->start(out_of_memory, on_failed_assert))
        throw std::runtime_error(complaint);
    return adapter;
}

const VicinityAdapter* adapter_in(void* module, const std::string& file) {
    const auto entry = reinterpret_cast<decltype(&vicinity_adapter)>(dlsym(module, "vicinity_adapter"));
    if (entry == nullptr) throw std::runtime_error(file + ": it is not an adapter for a Detour");
    if (entry()->version == VICINITY_ADAPTER_VERSION) return entry();
    throw std::runtime_error(fmt::format(
        "{}: this adapter has version {}, and this release loads version {}. Build both from one release",
        file, entry()->version, int{VICINITY_ADAPTER_VERSION}));
}

const VicinityAdapter* load(const std::string& file) {
    // A module that holds its Detour can share our sanitizers and our fuzzer.
    if (void* const module = dlopen(file.c_str(), RTLD_NOW)) {
        const VicinityAdapter* const adapter = adapter_in(module, file);
        Dl_info table{};
        Dl_info detour{};
        dladdr(adapter, &table);
        dladdr(adapter->detour_function, &detour);
        if (table.dli_fbase == detour.dli_fbase) return adapter;
    }
    // One that links a shared Detour would be bound to ours, which has the same symbols.
    void* const apart = dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_NOW);
    if (apart == nullptr)
        throw std::runtime_error(fmt::format("the adapter cannot be loaded: {}", dlerror()));
    return adapter_in(apart, file);
}

}  // namespace

const VicinityAdapter* linked_adapter() {
#ifdef VICINITY_WITH_DETOUR
    static const VicinityAdapter* const adapter = started(vicinity_adapter());
    return adapter;
#else
    return nullptr;
#endif
}

const std::optional<std::filesystem::path>& adapter_file() {
    static const char* const name = std::getenv("VICINITY_ADAPTER");
    static const auto file =
        name != nullptr && *name != '\0' ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
    return file;
}

const VicinityAdapter* chosen_adapter() {
    static const VicinityAdapter* const adapter =
        adapter_file() ? started(load(*adapter_file())) : linked_adapter();
    return adapter;
}

std::string adapter_option(std::string (*quote)(std::string_view)) {
    return adapter_file() ? " --adapter " + quote(adapter_file()->string()) : "";
}

}  // namespace vicinity::subjects
