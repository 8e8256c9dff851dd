---
# Recorders, with the lab's stand-in for tsrecorder. On Headscale, their refusal.
{}
