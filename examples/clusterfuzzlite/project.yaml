language: c++
# It must match the image in the Dockerfile.
base_os_version: ubuntu-24-04
