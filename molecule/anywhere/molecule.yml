---
# Userspace mode under `restricted`, pods that cannot start, pod patches, and headless and IPv6 Services.
{}
