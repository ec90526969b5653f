version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - nilerr
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # The import directions of docs/architecture.md. Tests may wire any packages together.
    depguard:
      rules:
        domain:
          files: ["**/rules/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, golang.org/x/text/unicode/norm]
        logic:
          files: ["**/rules/**", "**/views/**", "**/store/**", "**/migrations/**", "**/internal/auth/**", "**/internal/warehouse/**", "!$test", "!**/storetest/**"]
          list-mode: lax
          allow: [dqstudio/internal/warehouse, dqstudio/internal/workspace]
          deny:
            - {pkg: dqstudio/internal, desc: only the layers above may use the services}
            - {pkg: dqstudio/handlers, desc: only cmd may use the handlers}
        no-engines:
          files: ["**/rules/**", "**/views/**", "**/store/**", "**/internal/auth/**", "**/handlers/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: dqstudio/internal/warehouse, desc: tables are read through the studio and the runner}
            - {pkg: dqstudio/internal/workspace, desc: Databricks is called through the studio}
            - {pkg: dqstudio/internal/runner, desc: rules are run through the studio}
        no-store:
          files: ["**/rules/**", "**/views/**", "**/handlers/**", "**/internal/auth/**", "**/internal/runner/**", "**/internal/warehouse/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: dqstudio/store, desc: "only the studio reaches the store, after checking permissions"}
        no-pages:
          files: ["**/rules/**", "**/store/**", "**/internal/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: dqstudio/views, desc: only the handlers render pages}
            - {pkg: dqstudio/static, desc: only the handlers serve assets}
            - {pkg: dqstudio/handlers, desc: only cmd may use the handlers}
        runner:
          files: ["**/internal/runner/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: dqstudio/internal/studio, desc: the runner also serves the command line}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
