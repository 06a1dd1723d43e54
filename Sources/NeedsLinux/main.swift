// Package.swift builds this in place of oplab on any system but Linux.
#error("oplab needs Linux. Use `make run`, which builds and runs it in a container.")
