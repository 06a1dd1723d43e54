import FoundationEssentials
import HTTP
import Platform

/// What the photo server answers: two lists, and a picture for any name.
///
/// The pictures named `missing`, `corrupt` and `stalled` fail in those ways, so that lessons can handle it.
struct PhotoSite {
    /// An answer, and the seconds to wait before giving it.
    typealias Reply = (response: HTTPResponse, delay: Double)

    /// The gallery's titles. They are in alphabetical order, so that an index here is also a row of the sorted list.
    private static let galleryTitles = """
        Alder Aspen Bay Birch Brook Cedar Cliff Cove Dale Dune Elm Fern Fjord Glen Grove Harbour Heath Isle Juniper \
        Lake Maple Meadow Oak Pine Reef Ridge Spruce Town Vale Willow
        """.split(separator: " ").map(String.init)
    private static let faultyPictureByRow = [2: "missing", 4: "corrupt", 5: "stalled"]
    /// The shortest delay of a picture, in milliseconds. Each picture has a delay of its own, so that downloads finish
    /// out of order.
    private static let shortestDelay: UInt32 = 100
    private static let delaySpread: UInt64 = 150
    /// How many bytes of the corrupt picture are sent.
    private static let corruptLength = 200
    /// How many hexadecimal digits of a name's fingerprint seed its picture.
    private static let seedDigits = 12

    /// The server's own URL, which the lists' links begin with.
    let address: String

    func reply(to path: String) -> Reply {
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

    private func picture(at path: String) -> Reply {
        let name = String(Files.name(of: path).dropLast(".png".count))
        guard path == "/photos/\(name).png", name != "missing" else {
            return (HTTPResponse(status: 404, text: "There is no such picture.\n"), Double(Self.shortestDelay) / 1000)
        }
        let seed = UInt64(fingerprint([name]).suffix(Self.seedDigits), radix: 16) ?? 0
        let png = Townscape(seed: seed).png
        let body = name == "corrupt" ? Array(png.prefix(Self.corruptLength)) : png
        let delay = Self.shortestDelay + UInt32(seed % Self.delaySpread)
        var response = HTTPResponse(type: "image/png", body: body)
        response.stalls = name == "stalled"
        return (response, Double(delay) / 1000)
    }

    private func propertyList(_ value: some Encodable) -> Reply {
        let encoder = PropertyListEncoder()
        encoder.outputFormat = .xml
        let data = try? encoder.encode(value)
        return (HTTPResponse(type: "application/xml", body: Array(data ?? Data())), 0)
    }
}
