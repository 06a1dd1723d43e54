import CSystem
import Glibc
import Messages

/// A file descriptor that closes itself.
package final class Descriptor {
    /// The most bytes to read at once, which is as much as a pipe holds.
    private static let readSize = 1 << 16
    /// How long to wait before writing again to a descriptor that is full.
    private static let retryMicroseconds: UInt32 = 1000

    /// The descriptor's number, or -1 once it is closed.
    package private(set) var raw: Int32

    package init(_ raw: Int32) { self.raw = raw }

    deinit { close() }

    /// Makes a pipe that children do not inherit.
    package static func pipe() throws(Failure) -> (reader: Descriptor, writer: Descriptor) {
        var ends: [Int32] = [0, 0]
        guard system_pipe(&ends) == 0 else { throw Failure(tr("Cannot make a pipe: \(errorText()).")) }
        return (Descriptor(ends[0]), Descriptor(ends[1]))
    }

    package func close() {
        if raw >= 0 { Glibc.close(raw) }
        raw = -1
    }

    /// Reads the bytes that are available without waiting. Returns nil at the end of the input.
    package func readAvailable() -> [UInt8]? {
        guard raw >= 0 else { return nil }
        guard Self.wait(for: [raw], seconds: 0) else { return [] }
        var count = 0
        let bytes = [UInt8](unsafeUninitializedCapacity: Self.readSize) { buffer, filled in
            count = read(raw, buffer.baseAddress, buffer.count)
            filled = max(count, 0)
        }
        let wasInterrupted = count < 0 && errno == EINTR
        return count > 0 || wasInterrupted ? bytes : nil
    }

    /// Reads a line at a time until the end, or until `body` returns false or a line is longer than `limit` bytes.
    package func readLines(limit: Int, _ body: (ArraySlice<UInt8>) -> Bool) {
        let longestWait = 60.0
        var unread: [UInt8] = []
        while unread.count <= limit {
            Self.wait(for: [raw], seconds: longestWait)
            guard let bytes = readAvailable() else { return }
            var lineStart = 0
            var searched = unread.count
            unread += bytes
            while let end = unread[searched...].firstIndex(of: UInt8(ascii: "\n")) {
                guard end - lineStart <= limit, body(unread[lineStart..<end]) else { return }
                lineStart = end + 1
                searched = lineStart
            }
            unread.removeFirst(lineStart)
        }
    }

    /// Waits until a descriptor can be read, a signal comes, or the time is up. Returns whether one can be read.
    @discardableResult
    package static func wait(for descriptors: [Int32], seconds: Double) -> Bool {
        var watched = descriptors.filter { $0 >= 0 }.map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
        if watched.isEmpty {
            let microseconds = UInt32(max(seconds, 0) * 1e6)
            usleep(microseconds)
            return false
        }
        let milliseconds = Int32((seconds * 1000).rounded(.up))
        return poll(&watched, nfds_t(watched.count), milliseconds) > 0
    }

    /// Writes all the bytes. Returns false, with `errno` set, when it cannot.
    package static func write(_ bytes: [UInt8], to descriptor: Int32) -> Bool {
        bytes.withUnsafeBufferPointer { write($0, to: descriptor) }
    }

    package static func write(_ bytes: UnsafeBufferPointer<UInt8>, to descriptor: Int32) -> Bool {
        var done = 0
        while done < bytes.count {
            let count = Glibc.write(descriptor, bytes.baseAddress! + done, bytes.count - done)
            if count >= 0 {
                done += count
            } else if errno == EAGAIN {
                usleep(retryMicroseconds)
            } else if errno != EINTR {
                return false
            }
        }
        return true
    }
}

/// The system's words for an error number.
package func errorText(_ number: Int32 = errno) -> String { String(cString: strerror(number)) }
