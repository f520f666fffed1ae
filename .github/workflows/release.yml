# A tag such as v0.1.0 builds the binaries and packages, and drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  macos-and-windows:
    strategy:
      matrix:
        include:
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup update stable --no-self-update
          rustup target add --toolchain stable "$TARGET"
          cargo +stable build --locked --release --target "$TARGET"
      - name: Try and pack
        run: |
          name="whyfail-$GITHUB_REF_NAME-$TARGET"
          binary="target/$TARGET/release/whyfail"
          [[ $TARGET != *windows* ]] || binary+=.exe
          test "$("$binary" --version)" = "whyfail ${GITHUB_REF_NAME#v}"
          "$binary" corpus/kubekey/upgrade-unsupported-version.log | grep kubekey-version-unsupported
          mkdir "$name" dist
          cp "$binary" README.md README.zh.md LICENSE-* "$name"
          tar czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the binaries, the packages and the page
        run: |
          rustup update stable --no-self-update
          rustup target add aarch64-unknown-linux-gnu wasm32-unknown-unknown
          .ci/release
          test -f "target/packages/whyfail-$GITHUB_REF_NAME-page.tar.gz"
          test -f "target/packages/whyfail-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: target/packages

  draft:
    needs: [macos-and-windows, linux]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum ./*.tar.gz ./*.whl ./*.tgz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*.tar.gz ./*.whl ./*.tgz SHA256SUMS
