# The default image's Boost is older than 1.81.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install --yes --no-install-recommends libboost-dev libexpat1-dev libfmt-dev \
    nlohmann-json3-dev ninja-build python3
COPY . $SRC/vicinity
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/vicinity
