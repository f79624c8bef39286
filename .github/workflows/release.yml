# Pushing a tag such as v1.2.3 builds and tests the addon on every platform, and publishes the package with all of them.
# Run by hand, it stops at the packed tarball.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm test
      - run: npm run lint

  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        libc: [glibc, musl]
        include:
          # A prebuild needs the glibc that it was built on, so this image is an old one.
          - { libc: glibc, image: "node:20-bullseye", setup: "true" }
          - { libc: musl, image: "node:20-alpine", setup: "apk add g++ make python3" }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: Build and test in the container
        env:
          IMAGE: ${{ matrix.image }}
          SETUP: ${{ matrix.setup }}
        run: >-
          docker run --rm --env CI --env npm_config_nodedir=/usr/local --volume "$PWD:/package" --workdir /package
          "$IMAGE" sh -ec "$SETUP; npm ci --ignore-scripts; npm run prebuilds; npm run test:prebuild"
      - uses: actions/upload-artifact@v4
        with:
          name: prebuild-${{ matrix.runner }}-${{ matrix.libc }}
          path: prebuilds

  desktop:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --ignore-scripts
      - run: npm run prebuilds
      - run: npm run test:prebuild
      - uses: actions/upload-artifact@v4
        with:
          name: prebuild-${{ matrix.runner }}
          path: prebuilds

  publish:
    needs: [test, linux, desktop]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          pattern: prebuild-*
          merge-multiple: true
          path: prebuilds
      - run: npm ci --ignore-scripts
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: counterweight-*.tgz
      - name: Publish the tarball whose version the tag names
        if: github.event_name == 'push'
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NODE_AUTH_TOKEN"
          # A prerelease, such as v1.2.3-beta.1, must not become what `npm install` gives.
          if [[ $GITHUB_REF_NAME == *-* ]]; then tag=next; else tag=latest; fi
          npm publish "./counterweight-${GITHUB_REF_NAME#v}.tgz" --access public --tag "$tag"
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
