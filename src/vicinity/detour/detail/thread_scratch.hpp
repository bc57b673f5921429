#pragma once

#include <DetourAlloc.h>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

#if defined(__MINGW32__) && !defined(__clang__)
#include <cxxabi.h>
#endif

namespace vicinity::detail {

/// The scratches that a thread has taken through dtAlloc. Thread-local storage comes out of every thread's
/// stack, so only a pointer to them is kept there. A query that starts inside another gets one of its own.
class ThreadScratches {
public:
    /// One that no query is working in, or null.
    template <class Scratch>
    static Scratch* find_idle() noexcept {
        for (Block* block = first; block != nullptr; block = block->next) {
            if (block->kind == &kind<Scratch> && !*block->in_use)
                return static_cast<Scratch*>(block->scratch);
        }
        return nullptr;
    }

    /// Null if dtAlloc has no memory.
    template <class Scratch>
    static Scratch* take_new() noexcept {
        static_assert(std::is_trivially_destructible_v<Scratch>);
        std::size_t room = sizeof(Scratch) + alignof(Scratch);
        auto* const block = static_cast<Block*>(dtAlloc(sizeof(Block) + room, DT_ALLOC_PERM));
        if (block == nullptr) return nullptr;
        void* place = block + 1;
        auto* const scratch = ::new (std::align(alignof(Scratch), sizeof(Scratch), place, room)) Scratch;
        first = ::new (block) Block{first, &kind<Scratch>, scratch, &scratch->in_use};

        // The first thread ends after `main`, when the game's allocator may be gone.
        if (&first != first_threads) free_when_thread_ends(block);
        return scratch;
    }

    /// Those that no query is working in.
    static void release() noexcept {
        if (is_bound_to_free_each && &first != first_threads) return;
        for (Block** next = &first; *next != nullptr;) {
            Block* const block = *next;
            if (*block->in_use) {
                next = &block->next;
            } else {
                *next = block->next;
                dtFree(block);
            }
        }
    }

private:
    struct Block {
        Block* next;
        const void* kind;
        void* scratch;
        const bool* in_use;
    };

#if defined(__MINGW32__) && !defined(__clang__)
    // There, thread-local storage is gone before its destructors run, so each block is booked by its address.
    static constexpr bool is_bound_to_free_each = true;
    static void free_when_thread_ends(Block* block) noexcept {
        abi::__cxa_thread_atexit([](void* booked) { dtFree(booked); }, block, nullptr);
    }
#else
    static constexpr bool is_bound_to_free_each = false;
    static void free_when_thread_ends(Block* /*block*/) noexcept {
        struct Releaser {
            ~Releaser() { release(); }
        };
        thread_local const Releaser releaser;
    }
#endif

    /// Only its address matters. It is not const, or a linker might fold them all into one.
    template <class Scratch>
    static inline char kind = 0;

    static inline thread_local Block* first = nullptr;
    static inline Block** const first_threads = &first;
};

}  // namespace vicinity::detail
