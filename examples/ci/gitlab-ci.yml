# Save as .gitlab-ci.yml, and add a pipeline schedule. It is written for a checkout of Manikin itself;
# in your own project, build your firmware in `build`, and name your scenarios in `shard`.
stages: [build, test, report]

default:
  image: debian:12

build:
  stage: build
  script:
    - ./bootstrap build
  artifacts:
    paths: [build/manikin, build/manikin-qemu, build/manikin-network, build/images]
    expire_in: 1 day

shard:
  stage: test
  parallel: 3
  script:
    - ./bootstrap dependencies
    - build/manikin run scenarios --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shard-*]
    expire_in: 1 day

report:
  stage: report
  when: always
  cache:
    key: nightly-report
    paths: [earlier]
    when: always
  script:
    - ./bootstrap dependencies
    - if [ -d earlier ]; then set -- --against earlier; else set --; fi
    - build/manikin report shard-* --out report "$@"
  after_script:
    - if [ -f report/index.html ]; then rm -rf earlier && cp -r report earlier; fi
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
