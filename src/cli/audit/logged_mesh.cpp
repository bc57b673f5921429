#include "cli/audit/logged_mesh.hpp"

#include <numeric>

#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

using model::Ref;

const subjects::Subject& cure_subject() {
    return subjects::subject_named(subjects::find_subject("drop-in") != nullptr ? "drop-in" : "vicinity");
}

Block all_of(const io::Level& level) {
    Block block;
    block.all.resize(level.tiles.size());
    std::iota(block.all.begin(), block.all.end(), 0);
    block.own = block.all;
    return block;
}

}  // namespace

Stage::Stage(io::Level tiles, const subjects::Subject& subject, const Options& options, float least_error)
    : level(std::move(tiles)),
      block(level, all_of(level), subject),
      cured(level, cure_subject()),
      noticeable(least_error),
      askers(options.jobs) {}

Stage::Asker& Stage::asker(std::size_t job, const check::Target& target) {
    std::unique_ptr<Asker>& made = askers[job][&target];
    if (made) return *made;
    made = std::make_unique<Asker>(target, *block.loaded.world);
    if (target.runs_on(cure_subject()) && !target.query->arguments.needs_goal)
        made->cure = cured.world->caller(target.name);
    made->runner.use_links(block.links, noticeable);
    return *made;
}

LoggedMesh::LoggedMesh(const io::Level& level, const subjects::Subject& subject, const Options& options)
    : subject_(subject),
      options_(options),
      empty_{level.name, level.format, level.byte_order, level.options},
      mesh_(subjects::mesh_of(empty_)),
      margin_(level.options.tolerance) {
    for (std::size_t i = 0; i < level.tiles.size(); ++i)
        change(AddTile{level.tiles[i].tile, subjects::file_ref(level, i)});
}

std::map<Ref, std::size_t>::const_iterator LoggedMesh::find(Ref ref) const {
    const unsigned bits = empty_.options.refs.polygon_bits;
    return present_.find(ref >> bits << bits);
}

void LoggedMesh::change(AddTile added) {
    const Result<TileRef> ref = mesh_.add_tile(added.tile, TileRef{added.ref});
    if (!ref) throw std::runtime_error(ref.error().message);
    const Tile& tile = (tiles_[arrivals_] = {std::move(added.tile), *ref}).tile;
    present_[static_cast<Ref>(*ref)] = arrivals_;
    cutter_.add(arrivals_, tile);
    polygons_ += tile.polygons.size();
    margin_ = std::max(margin_, tile.walkable_radius);
    if (!tile.polygons.empty()) least_radius_ = std::min(least_radius_, tile.walkable_radius);
    drop_stage();

    const auto [last, is_first] = last_at_.try_emplace({tile.x, tile.y, tile.layer}, arrivals_++);
    if (is_first) return;
    // What was asked on the tile that it replaces is now shown on this one.
    const io::StoredTile old = std::move(tiles_.extract(std::exchange(last->second, arrivals_ - 1)).mapped());
    std::vector<std::pair<Vec3, report::Place>> moved;
    for (std::size_t i = 0; i < old.tile.polygons.size(); ++i) {
        auto place = places.extract(static_cast<Ref>(old.ref) + i);
        if (place.empty()) continue;
        const Tile::Polygon& polygon = old.tile.polygons[i];
        const auto corner = [&](std::size_t k) {
            return subjects::to_model(old.tile.vertices[polygon.vertices[k]]);
        };
        const model::Point inside =
            generate::between(generate::between(corner(0), corner(1), 0.5),
                              corner(polygon.corner_count / 2 + (polygon.off_mesh ? 0 : 1)), 0.4);
        moved.emplace_back(subjects::to_library(inside), std::move(place.mapped()));
    }
    for (auto& [inside, place] : moved) {
        report::Place& now = places[static_cast<Ref>(mesh_.nearest_polygon(inside))];
        for (std::size_t query = 0; query < place.asked.size(); ++query) now.count(query, place.asked[query]);
        for (report::Place::Wrong& each : place.wrong) now.add(std::move(each));
    }
}

void LoggedMesh::change(const RemoveTile& removed) {
    const auto found = find(removed.ref);
    if (found == present_.end()) throw std::runtime_error(fmt::format("no tile has the ref {}", removed.ref));
    const Tile& tile = tiles_.at(found->second).tile;
    mesh_.remove_tile(TileRef{found->first});
    cutter_.remove(found->second, tile);
    polygons_ -= tile.polygons.size();
    present_.erase(found);
    drop_stage();
}

void LoggedMesh::change(const SetPolygon& set) {
    if (!mesh_.polygon(PolyRef{set.ref}))
        throw std::runtime_error(fmt::format("no polygon has the ref {}", set.ref));
    const auto [first, tile] = *find(set.ref);
    Tile::Polygon& polygon = tiles_.at(tile).tile.polygons[set.ref - first];
    polygon.flags = set.flags.value_or(polygon.flags);
    has_new_areas_ |= set.area && std::exchange(polygon.area, *set.area) != *set.area;
    const Ref staged = stage_ ? stage_->block.loaded.numbering.to_subject(set.ref) : 0;
    if (!stage_ || stage_->block.graph().find(staged) == nullptr) return;
    stage_->level.tiles[stage_->block.tile_of(staged)].tile.polygons[set.ref - first].flags = polygon.flags;
    stage_->block.loaded.world->set_flags(staged, polygon.flags);
    stage_->block.links.set_flags(staged, polygon.flags);
    stage_->cured.world->set_flags(stage_->cured.numbering.to_subject(set.ref), polygon.flags);
}

void LoggedMesh::add_need(const Call& call, Need& need) const {
    const model::Question& asked = call.question;
    const check::Query& query = *call.target->query;
    need.is_all |= query.arguments.needs_goal || call.target->name == "random" ||
                   (query.arguments.corridor && asked.corridor.empty());
    need.reads_areas |= takes_costs(query.arguments)
                            ? asked.options[model::costs].has_value()
                            : query.arguments.corridor && asked.options[model::crossings];
    if (need.is_all) return;
    const auto add = [&](Ref ref) {
        const auto found = find(ref);
        if (found == present_.end()) return;
        const Tile& tile = tiles_.at(found->second).tile;
        need.cells.insert({tile.x, tile.y});
    };
    add(asked.start);
    std::ranges::for_each(asked.corridor, add);
    const std::optional<Polygon> start = mesh_.polygon(PolyRef{asked.start});
    if (!start || query.arguments.corridor) return;
    // From the start's box to the centre, and on from there.
    oracle::Box box;
    for (const Vec3& corner : start->corners) box.include(subjects::to_model(corner));
    const double outside = !query.arguments.centre
                               ? 0
                               : std::max({0.0F, box.low.x - asked.centre.x, asked.centre.x - box.high.x,
                                           box.low.z - asked.centre.z, asked.centre.z - box.high.z});
    const double length = query.arguments.end ? (spot_of(asked.end) - spot_of(asked.centre)).length() : 0;
    need.reach = std::fmax(
        need.reach, outside + 1.5 * (length + asked.radius + std::max(asked.extents.x, asked.extents.z)));
}

io::Level LoggedMesh::level_of(const std::vector<std::size_t>& tiles) const {
    io::Level level = empty_;
    level.tiles.reserve(tiles.size());
    for (const std::size_t tile : tiles) level.tiles.push_back(tiles_.at(tile));
    if (tiles.size() != 1) level.format.clear();  // that of a lone tile says where its cell is
    return level;
}

Stage* LoggedMesh::stage_for(const Need& need, bool may_be_large) {
    if (has_new_areas_ && need.reads_areas) drop_stage();
    if (stage_ && (staged_.is_all || (!need.is_all && need.reach <= staged_.reach &&
                                      std::ranges::includes(staged_.cells, need.cells))))
        return &*stage_;
    const auto fits = [&](const Block& block, bool may_grow) {
        return (may_grow || block.polygons <= options_.block_polygons) &&
               can_number(subject_, empty_.options, block.all.size(), block.most_polygons) &&
               can_number(cure_subject(), empty_.options, block.all.size(), block.most_polygons);
    };
    const auto around = [this](const std::set<BlockCutter::Place>& cells, double reach) {
        return cutter_.around(std::vector(cells.begin(), cells.end()), reach);
    };
    Need met = need;
    Block block = need.is_all ? Block() : around(need.cells, need.reach);
    if (need.is_all ||
        (2 * (linked_since_change_ + block.polygons) >= polygons_ && polygons_ <= options_.block_polygons)) {
        Block whole = cutter_.whole();
        met.is_all = need.is_all || fits(whole, false);
        if (met.is_all) block = std::move(whole);
    }
    if (!fits(block, may_be_large || need.is_all)) return nullptr;
    linked_since_change_ += block.polygons;
    staged_ = std::move(met);
    has_new_areas_ = false;
    return &stage_.emplace(level_of(block.all), subject_, options_,
                           options_.noticeable.value_or(std::isinf(least_radius_) ? 0 : least_radius_ / 12));
}

io::Level LoggedMesh::last_seen() const {
    io::Level level = empty_;
    level.tiles.reserve(tiles_.size());
    for (const auto& [arrival, stored] : tiles_) level.tiles.push_back(stored);
    return level;
}

}  // namespace vicinity::audit
