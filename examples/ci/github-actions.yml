# Save as .github/workflows/nightly.yml. It is written for a checkout of Manikin itself; in your own
# project, build your firmware in `build`, and name your scenarios in `shard`.
name: Nightly

on:
  schedule:
    - cron: '0 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ./bootstrap build
      # An artifact would lose the programs' modes.
      - run: tar -cf build.tar build/manikin build/manikin-qemu build/manikin-network build/images
      - uses: actions/upload-artifact@v4
        with:
          name: build
          path: build.tar

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: build
      - run: ./bootstrap dependencies && tar -xf build.tar
      - run: >-
          build/manikin run scenarios --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --out shard
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: artifacts
      - run: ./bootstrap dependencies && tar -xf artifacts/build/build.tar
      - uses: actions/cache/restore@v4
        with:
          path: report
          key: report-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: report-
      - name: Merge the shards, and compare with last night
        run: |
          if [ -d report ]; then mv report earlier && set -- --against earlier; fi
          build/manikin report artifacts/shard-* --out report "$@"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && hashFiles('report/index.html') != '' }}
        with:
          path: report
          key: report-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
