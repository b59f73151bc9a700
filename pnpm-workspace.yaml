packages:
  - apps/*
ignoredBuiltDependencies:
  - esbuild
