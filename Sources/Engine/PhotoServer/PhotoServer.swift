import CPhotoServer
import Foundation
import Messages
import Platform

/// Serves the photo lessons' pictures and lists on a loopback port, for as long as it is kept.
package final class PhotoServer {
    private let server: OpaquePointer

    package init() throws(Failure) {
        guard let server = http_start({ reply(to: String(cString: $0!), root: "http://127.0.0.1:\($1)") }) else {
            throw Failure(
                tr("Cannot start the photo lessons' web server."),
                fix: tr("Install the Debian package \("libmicrohttpd12")."))
        }
        self.server = server
    }

    deinit { http_stop(server) }

    package var address: String { "http://127.0.0.1:\(http_port(server))" }
}

/// In order, so that a list's rows 2, 4 and 5 are the ones that go wrong.
private let gallery = """
    Alder Aspen Bay Birch Brook Cedar Cliff Cove Dale Dune Elm Fern Fjord Glen Grove Harbour Heath Isle Juniper Lake \
    Maple Meadow Oak Pine Reef Ridge Spruce Town Vale Willow
    """.split(separator: " ").map(String.init)

private func reply(to path: String, root: String) -> HTTPReply {
    func url(_ name: String) -> String { "\(root)/photos/\(name.lowercased()).png" }
    if path == "/Photos.plist" {
        return plist(["town", "harbour", "missing", "corrupt"].map(url) + [""])
    }
    if path == "/Gallery.plist" {
        let faults = [2: "missing", 4: "corrupt", 5: "stalled"]
        return plist(Dictionary(uniqueKeysWithValues: gallery.enumerated().map { ($1, url(faults[$0] ?? $1)) }))
    }
    let name = String(Files.name(of: path).dropLast(4))
    guard path == "/photos/\(name).png", name != "missing" else {
        return HTTPReply(404, "text/plain", Array("There is no such picture.\n".utf8), delay: 100)
    }
    let seed = UInt64(fingerprint([name]).suffix(12), radix: 16) ?? 0
    let png = Townscape(seed: seed).png
    var reply = HTTPReply(
        200, "image/png", name == "corrupt" ? Array(png.prefix(200)) : png, delay: 100 + UInt32(seed % 150))
    reply.stalls = name == "stalled"
    return reply
}

private func plist(_ value: Any) -> HTTPReply {
    let data = try? PropertyListSerialization.data(fromPropertyList: value, format: .xml, options: 0)
    return HTTPReply(200, "application/xml", Array(data ?? Data()), delay: 0)
}

extension HTTPReply {
    fileprivate init(_ status: UInt32, _ type: StaticString, _ body: [UInt8], delay: UInt32) {
        let copy = malloc(body.count + 1).assumingMemoryBound(to: UInt8.self)
        copy.update(from: body, count: body.count)
        self.init(
            status: status, content_type: UnsafeRawPointer(type.utf8Start).assumingMemoryBound(to: CChar.self),
            body: copy,
            length: body.count, delay_milliseconds: delay, stalls: false)
    }
}
