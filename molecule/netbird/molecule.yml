---
# NetBird's five kinds. Outside the lab, on a real account, only the part that needs no stand-in runs.
{}
