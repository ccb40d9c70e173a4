# Builds splitcheck's own fuzz targets. The default image, Ubuntu 20.04, lacks some of the libraries.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY . $SRC/splitcheck
WORKDIR $SRC/splitcheck
RUN ci/setup && cp ci/oss-fuzz-build $SRC/build.sh
