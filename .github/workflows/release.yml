name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # On Linux this builds against an old glibc, so the archive takes its binary from the wheel.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out wheels
      - name: Pack the binary with its man page and completions
        env:
          NAME: cronvoy-${{ github.ref_name }}-${{ matrix.target }}
        run: |
          mkdir "$NAME" dist
          unzip -j wheels/*.whl '*/scripts/cronvoy' -d "$NAME"
          chmod +x "$NAME/cronvoy"
          "$NAME/cronvoy" man > "$NAME/cronvoy.1"
          for shell in bash zsh fish; do "$NAME/cronvoy" completions "$shell" > "$NAME/cronvoy.$shell"; done
          cp README.md LICENSE* "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
