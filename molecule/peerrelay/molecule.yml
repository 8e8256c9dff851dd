---
# A peer relay behind load balancers, carrying traffic that has no direct path.
{}
