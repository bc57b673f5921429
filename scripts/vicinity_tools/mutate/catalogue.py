"""The mutants that tests/mutants describes."""

from pathlib import Path

from ..process import Trouble
from ..targets import target_named
from .mutant import Mutant, squeezed
from .stages import stages

FIELDS = {"mutant", "fault", "file", "from", "to", "first", "fuzzer", "replay", "unfuzzed", "reason"}


def read_records(file: Path) -> list[dict[str, str]]:
    """An indented line continues a field."""
    records: dict[str, dict[str, str]] = {}
    name = field = ""
    for line in file.read_text().split("\n"):
        if not line.strip() or line.startswith("#"):
            continue
        if line.startswith(" ") and field:
            records[name][field] += " " + line.lstrip(" ")
            continue
        field = line.split()[0]
        value = line.strip().removeprefix(field).lstrip()
        if field not in FIELDS:
            raise Trouble(f"{file.name}: there is no field '{field}'")
        if field == "mutant":
            name = value
        elif not name:
            raise Trouble(f"{file.name}: '{field}' comes before any mutant")
        if field in records.setdefault(name, {}):
            raise Trouble(f"{file.name}: {name} has '{field}' twice")
        records[name][field] = value
    return list(records.values())


def locate(wanted: str, text: str) -> tuple[int, int] | None:
    """The one occurrence. White space does not count, so that reformatting breaks no mutant."""
    wanted, dense = squeezed(wanted), squeezed(text)
    first = dense.find(wanted)
    if not wanted or first < 0 or first != dense.rfind(wanted):
        return None
    places = [place for place, character in enumerate(text) if not character.isspace()]
    return places[first], places[first + len(wanted) - 1] + 1


def mutant_of(record: dict[str, str], project: Path) -> Mutant:
    name, file = record["mutant"], record.get("file", "")
    path = project / "src/vicinity" / file
    original = path.read_text() if path.is_file() else ""
    place = locate(record.get("from", ""), original)
    if place is None:
        raise Trouble(f"{name} does not apply exactly once to {file}")
    fuzzer, _, subject = record.get("fuzzer", "").partition(" ")
    return Mutant(
        name,
        record.get("fault", ""),
        file,
        original,
        *place,
        record.get("to", ""),
        is_named=True,
        first=record.get("first", ""),
        fuzzer=fuzzer,
        subject=subject.strip(),
        replay="replay" in record,
    )


def read_equivalent(project: Path) -> set[str]:
    """Their fingerprints."""
    records = read_records(project / "tests/mutants/equivalent.txt")
    for record in records:
        if not record.get("reason"):
            raise Trouble(f"{record['mutant']} is listed as equivalent with no reason")
    return {mutant_of(record, project).fingerprint for record in records}


def read_named(project: Path) -> list[Mutant]:
    """Stops at a record that is incomplete or no longer applies."""
    named = []
    for record in read_records(project / "tests/mutants/named.txt"):
        mutant = mutant_of(record, project)
        if not mutant.fault:
            raise Trouble(f"{mutant.name} does not say what its fault is")
        if mutant.fuzzer:
            target_named(mutant.fuzzer)
        elif not record.get("unfuzzed"):
            raise Trouble(f"{mutant.name} has no fuzzer, and no reason")
        for stage in mutant.first.split():
            if stage not in stages():
                raise Trouble(f"{mutant.name}: no stage '{stage}'; there are: {' '.join(stages())}")
        named.append(mutant)
    return named
