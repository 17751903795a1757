name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: windows
            command: ./run windows test
            files: |
              build/windows/glbeam-*.zip
              build/windows/glbeam-*-win64.exe
          - name: deb
            command: ./run --version && cd build && cpack
            files: build/glbeam_*.deb
          - name: wheels
            command: ./run wheel
            files: build/wheels/*.whl
    steps:
      - name: Install git and what cpack needs
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git dpkg-dev file
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.files }}
          if-no-files-found: error
