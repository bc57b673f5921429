# Put the project's own addresses here and in the Dockerfile before applying to OSS-Fuzz.
homepage: https://example.org/vicinity
main_repo: https://example.org/vicinity.git
primary_contact: maintainer@example.org
language: c++
base_os_version: ubuntu-24-04
fuzzing_engines: [libfuzzer, afl]
sanitizers: [address, undefined]
