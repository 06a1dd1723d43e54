import Foundation
import Platform
import Testing

/// An answer to an HTTP request.
struct Reply {
    let status: Int
    /// By their names in lower case.
    let headers: [String: String]
    let body: [UInt8]

    var text: String { String(decoding: body, as: UTF8.self) }
    var json: Any? { try? JSONSerialization.jsonObject(with: Data(body), options: .fragmentsAllowed) }

    /// Nil until all of it has come.
    init?(_ bytes: [UInt8]) {
        guard let gap = bytes.firstRange(of: Array("\r\n\r\n".utf8)) else { return nil }
        let lines = String(decoding: bytes[..<gap.lowerBound], as: UTF8.self).components(separatedBy: "\r\n")
        let fields = lines.dropFirst().compactMap { $0.wholeMatch(of: /([^:]+): *(.*)/) }
        status = Int(lines[0].split(separator: " ")[1]) ?? 0
        headers = Dictionary(fields.map { ($0.1.lowercased(), String($0.2)) }) { first, _ in first }
        body = Array(bytes[gap.upperBound...])
        guard body.count >= Int(headers["content-length"] ?? "") ?? 0 else { return nil }
    }
}

/// A connection to a port of 127.0.0.1. Unlike URLSession, it sends whatever headers it is given.
final class Connection {
    private struct Broken: Error { let why: String }

    private let port: UInt16
    private let socket = Descriptor(Glibc.socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0))

    init(port: UInt16) throws {
        self.port = port
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = port.bigEndian
        address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
        let result = withUnsafeBytes(of: address) {
            connect(socket.raw, $0.assumingMemoryBound(to: sockaddr.self).baseAddress, socklen_t($0.count))
        }
        guard result == 0 else { throw Broken(why: "Cannot connect to port \(port): \(errorText())") }
    }

    func request(_ method: String, _ path: String, headers: [String: String] = [:], body: String = "") async throws
        -> Reply
    {
        send(method, path, headers: headers, body: body)
        return try await reply()
    }

    func send(_ method: String, _ path: String, headers: [String: String] = [:], body: String = "") {
        let all = headers.merging(["Host": "127.0.0.1:\(port)", "Content-Length": "\(body.utf8.count)"]) { own, _ in own
        }
        let text = "\(method) \(path) HTTP/1.1\r\n" + all.map { "\($0): \($1)\r\n" }.joined() + "\r\n" + body
        Glibc.send(socket.raw, text, text.utf8.count, Int32(MSG_NOSIGNAL))
    }

    var hasReply: Bool { Descriptor.wait(for: [socket.raw], seconds: 0) }

    func reply() async throws -> Reply {
        var bytes: [UInt8] = []
        try await waitUntil("port \(port) answers") {
            while hasReply, Reply(bytes) == nil {
                guard let more = socket.readAvailable() else { throw Broken(why: "Port \(port) gave no whole answer.") }
                bytes += more
            }
            return Reply(bytes) != nil
        }
        return try #require(Reply(bytes))
    }
}

func jsonText(_ value: Any) throws -> String {
    String(decoding: try JSONSerialization.data(withJSONObject: value, options: .fragmentsAllowed), as: UTF8.self)
}
