---
namespace: meshwright
name: core
version: 0.1.0
readme: README.md
authors:
  - The Meshwright authors
description: Roles and plugins of the Meshwright operator, which joins Kubernetes clusters to tailnets
license:
  - Apache-2.0
tags:
  - infrastructure
  - networking
  - kubernetes
build_ignore:
  - .*
  - bench
  - chart
  - codegen
  - lab
  - molecule
  - runtime
  - tests
