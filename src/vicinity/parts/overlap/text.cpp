#include "vicinity/parts/overlap/case.hpp"

namespace vicinity::parts {

using namespace casefile;
using namespace model;

namespace {

Outline read_outline(TextScanner& in, std::string_view name) {
    if (!in.accept("outline")) in.expected(fmt::format("'outline {}'", name));
    in.expect(name);
    Outline outline;
    for (in.next_line(); in.accept("corner"); in.next_line()) {
        if (outline.size() == text_limits::outline_corners) {
            in.fail(fmt::format("expected at most {} corners in an outline, but found more", outline.size()));
        }
        outline.push_back(read_point(in));
    }
    return outline;
}

}  // namespace

OverlapCase read_overlap(TextScanner& in) {
    OverlapCase overlap;
    in.expect("tolerance");
    overlap.tolerance = in.real("a tolerance", FloatRange::not_negative);
    in.next_line();
    overlap.a = read_outline(in, "a");
    overlap.b = read_outline(in, "b");
    if (in.peek() != "end") in.expected("'corner' or 'end'");
    return overlap;
}

void write_overlap(TextWriter& out, const OverlapCase& pair) {
    out.put("tolerance {}\noutline a\n", pair.tolerance);
    for (const Point& corner : pair.a) out.put("  corner {}\n", spelt(corner));
    out.put("outline b\n");
    for (const Point& corner : pair.b) out.put("  corner {}\n", spelt(corner));
}

}  // namespace vicinity::parts
