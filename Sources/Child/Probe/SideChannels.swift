import Foundation
import ProbeCore

/// For the stand-in for Apple's unified log, which is not standard output.
@_silgen_name("oplab_log")
public func log(_ line: String) { send(line, to: .log) }

/// For the photo lessons: one line of JSON that describes something to draw.
@_cdecl("oplab_display")
public func display(_ json: UnsafePointer<CChar>) { send(String(cString: json), to: .display) }

private func send(_ line: String, to stream: WireStream) {
    let text = line + "\n"
    // A long line goes in pieces, which another thread's must not come between.
    Registry.lock { probe_output(stream, text, text.utf8.count) }
}

/// For free play, whose program reads its moves from the control channel.
@_silgen_name("oplab_begin_input")
public func beginInput() -> UnsafePointer<CChar>? { probe_begin_input() }

@_silgen_name("oplab_end_input")
public func endInput() { probe_end_input() }
