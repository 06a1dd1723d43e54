import CPhotoServer
import FoundationEssentials
import Glibc
import Platform

/// What the photo server answers: two lists, and a picture for any name.
///
/// The pictures named `missing`, `corrupt` and `stalled` fail in those ways, so that lessons can handle it.
struct PhotoSite {
    /// In alphabetical order, so that an index here is also a row of the sorted list.
    private static let galleryTitles = """
        Alder Aspen Bay Birch Brook Cedar Cliff Cove Dale Dune Elm Fern Fjord Glen Grove Harbour Heath Isle Juniper \
        Lake Maple Meadow Oak Pine Reef Ridge Spruce Town Vale Willow
        """.split(separator: " ").map(String.init)
    private static let faultyPictureByRow = [2: "missing", 4: "corrupt", 5: "stalled"]
    /// In milliseconds. Each picture has a delay of its own, so that downloads finish out of order.
    private static let shortestDelay: UInt32 = 100
    private static let delaySpread: UInt64 = 150
    /// How many bytes of the corrupt picture are sent.
    private static let corruptLength = 200
    /// How many hexadecimal digits of a name's fingerprint seed its picture.
    private static let seedDigits = 12

    /// The server's own URL, which the lists' links begin with.
    let address: String

    func reply(to path: String) -> HTTPReply {
        switch path {
        case "/Photos.plist": propertyList(photos)
        case "/Gallery.plist": propertyList(gallery)
        default: picture(at: path)
        }
    }

    /// Two good links, two that fail, and a string that is no URL. An empty one would not do: Swift 6.0 accepts it.
    private var photos: [String] { ["town", "harbour", "missing", "corrupt"].map(link(to:)) + ["http://[broken"] }

    /// A link for each title.
    private var gallery: [String: String] {
        let links = Self.galleryTitles.enumerated().map { row, title in
            (title, link(to: Self.faultyPictureByRow[row] ?? title))
        }
        return Dictionary(uniqueKeysWithValues: links)
    }

    private func link(to name: String) -> String { "\(address)/photos/\(name.lowercased()).png" }

    private func picture(at path: String) -> HTTPReply {
        let name = String(Files.name(of: path).dropLast(".png".count))
        guard path == "/photos/\(name).png", name != "missing" else {
            let message = Array("There is no such picture.\n".utf8)
            return HTTPReply(status: 404, type: "text/plain", body: message, delay: Self.shortestDelay)
        }
        let seed = UInt64(fingerprint([name]).suffix(Self.seedDigits), radix: 16) ?? 0
        let png = Townscape(seed: seed).png
        let body = name == "corrupt" ? Array(png.prefix(Self.corruptLength)) : png
        let delay = Self.shortestDelay + UInt32(seed % Self.delaySpread)
        var reply = HTTPReply(status: 200, type: "image/png", body: body, delay: delay)
        reply.stalls = name == "stalled"
        return reply
    }

    private func propertyList(_ value: some Encodable) -> HTTPReply {
        let encoder = PropertyListEncoder()
        encoder.outputFormat = .xml
        let data = try? encoder.encode(value)
        return HTTPReply(status: 200, type: "application/xml", body: Array(data ?? Data()), delay: 0)
    }
}

extension HTTPReply {
    /// Copies the body into memory that the server frees. The spare byte keeps an empty body from being NULL.
    fileprivate init(status: UInt32, type: StaticString, body: [UInt8], delay: UInt32) {
        let copy = malloc(body.count + 1).assumingMemoryBound(to: UInt8.self)
        copy.update(from: body, count: body.count)
        let contentType = UnsafeRawPointer(type.utf8Start).assumingMemoryBound(to: CChar.self)
        self.init(
            status: status, content_type: contentType, body: copy, length: body.count, delay_milliseconds: delay,
            stalls: false)
    }
}
