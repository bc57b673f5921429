#include <bit>

#include "cli/commands.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "harness/subjects/loaded_level.hpp"
#include "vicinity/io/detail/file_kind.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::cli {
namespace {

using namespace io::detail;

/// Navmeshes shrink to a third or so, and a bomb to a thousandth.
std::size_t most_inflated(Bytes packed) {
    return std::min<std::size_t>(max_file_bytes, (std::size_t{64} << 20) + 100 * packed.size());
}

struct Inflated {
    std::vector<std::byte> bytes;  ///< as far as it got
    std::optional<Error> fault;
};

/// Takes zlib's header or gzip's, and several streams in a row, as `cat` makes of gzip files.
Inflated inflated(Bytes packed, std::size_t most) {
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    Inflated out;
    int status = inflateInit2(&stream, MAX_WBITS + 32);
    while (status == Z_OK && out.bytes.size() <= most) {
        constexpr uInt step = 1U << 16;
        out.bytes.resize(out.bytes.size() + step);
        stream.next_out = reinterpret_cast<Bytef*>(&out.bytes[out.bytes.size() - step]);
        stream.avail_out = step;
        status = inflate(&stream, Z_NO_FLUSH);
        out.bytes.resize(out.bytes.size() - stream.avail_out);
        if (status == Z_STREAM_END && packing_of(packed.last(stream.avail_in)) == Packing::gzip)
            status = inflateReset(&stream);
    }
    if (out.bytes.size() > most) {
        out.fault = refusal("it inflates to over ", most,
                            " bytes, the limit for its size. Unpack it first if you trust it");
    } else if (status != Z_STREAM_END) {
        out.fault = refusal("its compressed data is ", status == Z_BUF_ERROR ? "cut short" : "damaged: ",
                            status == Z_BUF_ERROR   ? ""
                            : stream.msg != nullptr ? stream.msg
                                                    : zError(status));
    }
    inflateEnd(&stream);
    return out;
}

/// It holds a set from that one's count of tiles on.
Result<io::Level> unpack_eqemu(Bytes data) {
    constexpr std::size_t header_size = 21;
    ByteReader in(data, std::endian::little, 9);
    const auto version = in.read<std::uint32_t>();
    const auto packed_size = in.read<std::uint32_t>();
    const auto size = in.read<std::uint32_t>();
    if (data.size() < header_size || packed_size > in.rest().size())
        return refusal("EQEmu's file is cut short: its size is ", data.size(), " bytes, not ",
                       header_size + packed_size);
    if (version != 2) return refusal("EQEmu's version is ", version, ", not 2");

    Inflated set = inflated(in.rest().first(packed_size), most_inflated(data));
    if (set.fault) return *set.fault;
    if (set.bytes.size() != size)
        return refusal("it inflates to ", set.bytes.size(), " bytes, but EQEmu's header says ", size);
    const auto start = std::as_bytes(std::span("TESM\1\0\0\0", 8));
    set.bytes.insert(set.bytes.begin(), start.begin(), start.end());
    Result<io::Level> level = io::parse_level(set.bytes);
    if (level) level->format = "eqemu";
    return level;
}

Result<io::Level> parse_all_but_gzip(Bytes data, const OnProgress& progress) {
    if (packing_of(data) == Packing::eqemu) return unpack_eqemu(data);
    return packing_of(data) == Packing::tile_cache ? subjects::build_tile_cache(data, progress)
                                                   : io::parse_level(data);
}

}  // namespace

bool can_unpack(Bytes start) {
    if (packing_of(start) != Packing::gzip) return packing_of(start) != Packing::none;
    const std::vector<std::byte> inner = inflated(start, 4096).bytes;
    const Packing packing = packing_of(inner);
    return kind_of(inner, inner.size()) != FileKind::other || packing == Packing::eqemu ||
           packing == Packing::tile_cache;
}

Result<io::Level> unpack(Bytes data, const OnProgress& progress) {
    if (packing_of(data) != Packing::gzip) return parse_all_but_gzip(data, progress);
    const Inflated inner = inflated(data, most_inflated(data));
    if (inner.fault) return *inner.fault;
    Result<io::Level> level = parse_all_but_gzip(inner.bytes, progress);
    if (!level) return refusal("inside the gzip: ", level.error());
    return level;
}

}  // namespace vicinity::cli
