version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - float-compare # Lag and replica arithmetic is exact, and tests say so.
        - require-error
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Only names that other modules can import must each have a comment.
      - path: (^|/)(internal|test)/
        linters: [revive]
        text: ^exported
      # A test says what it passes, even where every test happens to pass the same.
      - path: _test\.go$
        linters: [unparam]
        text: always receives

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/weir-autoscaler/weir

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
