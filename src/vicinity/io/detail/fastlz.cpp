#include "vicinity/io/detail/fastlz.hpp"

#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {

Result<std::vector<std::uint8_t>> decode_fastlz(Bytes block, std::size_t size) {
    std::size_t at = 0;
    const auto next = [&]() -> std::size_t {
        return at++ < block.size() ? static_cast<std::size_t>(block[at - 1]) : 0;
    };
    const std::size_t level = block.empty() ? 1 : (static_cast<std::size_t>(block[0]) >> 5) + 1;
    if (level > 2) return refusal("its first byte says level ", level, ", not 1 or 2");

    std::vector<std::uint8_t> out;
    out.reserve(size);
    while (at < block.size()) {
        const std::size_t opcode = at == 0 ? next() % 32 : next();
        std::size_t length = opcode + 1;
        std::size_t back = 0;  // none for bytes that follow as they are
        if (opcode >= 32) {
            length = (opcode >> 5) + 2;
            for (bool goes_on = length == 9; goes_on && length <= size;) {
                const std::size_t more = next();
                length += more;
                goes_on = level == 2 && more == 255;
            }
            back = 256 * (opcode % 32) + next() + 1;
            if (level == 2 && back == 8192) {
                back += 256 * next();
                back += next();
            }
        }
        if (length > size - out.size()) return refusal("it comes to more than ", size, " bytes");
        if (back > out.size())
            return refusal("it repeats from ", back, " bytes back, where there are ", out.size());
        for (; length > 0; --length)
            out.push_back(back == 0 ? static_cast<std::uint8_t>(next()) : out[out.size() - back]);
    }
    if (at > block.size()) return refusal("it ends in the middle of a run");
    if (out.size() < size) return refusal("it comes to ", out.size(), " bytes, not ", size);
    return out;
}

}  // namespace vicinity::io::detail
