import Foundation
import ProbeCore

/// Sends oplab a line from the stand-in for Apple's unified log, apart from standard output.
@_silgen_name("oplab_log")
public func log(_ line: String) { send(line, to: .log) }

/// Sends oplab one line of JSON that describes something for a photo lesson to draw.
@_cdecl("oplab_display")
public func display(_ json: UnsafePointer<CChar>) { send(String(cString: json), to: .display) }

private func send(_ line: String, to stream: WireStream) {
    let text = line + "\n"
    // A long line goes in pieces, which another thread's must not come between.
    Registry.lock { probe_output(stream, text, text.utf8.count) }
}

/// Waits for the next input on the control channel, from which free play's program reads its moves.
@_silgen_name("oplab_begin_input")
public func beginInput() -> UnsafePointer<CChar>? { probe_begin_input() }

@_silgen_name("oplab_end_input")
public func endInput() { probe_end_input() }
