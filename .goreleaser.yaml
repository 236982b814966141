version: 2
project_name: throng

before:
  hooks:
    - bash scripts/release-files

builds:
  - main: ./cmd/throng
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # the version is what Go records from Git, whatever GOFLAGS says
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - { src: build/THIRD-PARTY-NOTICES.txt, strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The Throng authors
    description: Find what is going on in a city from geotagged posts
    license: Apache-2.0
    section: science
    recommends: [ca-certificates]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/throng/copyright }
      - { src: CHANGELOG.md, dst: /usr/share/doc/throng/CHANGELOG.md }
      - { src: build/THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/throng/THIRD-PARTY-NOTICES.txt }
      - { src: build/completions/throng.bash, dst: /usr/share/bash-completion/completions/throng }
      - { src: build/completions/_throng, dst: /usr/share/zsh/vendor-completions/_throng }
      - { src: build/completions/throng.fish, dst: /usr/share/fish/vendor_completions.d/throng.fish }
      - { src: build/man/*, dst: /usr/share/man/man1/ }

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is written for people

release:
  disable: true # the files stay in dist/
