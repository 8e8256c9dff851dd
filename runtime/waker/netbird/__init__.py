"""The waker's part for NetBird, which is imported only while that is on."""
