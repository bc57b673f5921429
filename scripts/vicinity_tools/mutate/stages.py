"""The tests that a mutant meets, and their order."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from ..targets import all_targets
from .mutant import Mutant


class Stage(NamedTuple):
    program: str
    filter: str = "*"


STAGES = {
    "hash": Stage("properties", "Generated.hash_*:Hash.*"),
    "pool": Stage("properties", "Generated.node_pool_*:NodePool.*"),
    "overlap": Stage("properties", "Generated.overlap_*:Overlap.*"),
    "classic": Stage("properties", "Generated.differential_*"),
    "query": Stage("properties", "Generated.neighbourhood_*"),
    "portals": Stage("properties", "Generated.portal_*:Portal.*"),
    "laws": Stage("properties", "Neighbourhood.*"),
    "mending": Stage("properties", "Mending.*"),
    "allocation": Stage("allocation_property"),
    "filters": Stage("filters_test"),
    "core": Stage("core_test"),
    "drop-in": Stage("drop_in_test"),
    "game-filter": Stage("edited_filter_test"),
    "add-tile": Stage("add_tile_test"),
    "callers": Stage("callers_properties"),
    "io": Stage("io_test"),
}

# By the first pattern that fits the mutant's file: properties before unit tests, and the likeliest first.
ORDERS = {
    "core/hash.hpp": "hash pool query classic core",
    "core/node_pool.hpp": "pool query classic laws core drop-in",
    "core/tile.cpp:core/mesh_options.cpp": "query io core",
    "*classic*": "classic overlap query portals core drop-in",
    "detour/*": "query classic laws portals mending drop-in game-filter callers core",
    "*/box_tree.hpp": "query filters laws core drop-in",
    "*/kernels*:*/lanes.hpp:*/rim.hpp:*/vectors.hpp": "overlap query filters laws core drop-in",
    "core/overlap.cpp:*/exact*:*/floats.hpp": "overlap query laws portals core drop-in",
    "core/mesh.cpp:*_links.cpp:*/nearest_*:*/border.hpp:*/landing.hpp": "portals query classic laws core drop-in",
    "*": "query portals classic laws core drop-in",
}


def fits(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split(":"))


def target_stages() -> dict[str, Stage]:
    with_cases = (target for target in all_targets() if target.property_cases > 0)
    return {target.name: Stage("properties", f"Generated.{target.name}_on_*") for target in with_cases}


def stages() -> dict[str, Stage]:
    return target_stages() | STAGES


def stages_for(mutant: Mutant) -> list[str]:
    """A target that none of STAGES runs could bear on any file, so every mutant meets it, last."""
    order = next(order for patterns, order in ORDERS.items() if fits(mutant.file, patterns))
    listed = ":".join(stage.filter for stage in STAGES.values() if stage.program == "properties")
    unlisted = [name for name, stage in target_stages().items() if not fits(stage.filter, listed)]
    return list(dict.fromkeys([*mutant.first.split(), *order.split(), *unlisted]))
