import Foundation

/// Stands in for an image: the bytes of a PNG, JPEG or GIF file, and the size that its header gives. It has no pixels.
public final class UIImage: NSObject, Sendable, _ExpressibleByImageLiteral {
    public let size: CGSize
    public let scale: CGFloat
    private let data: Data?

    public override init() { (size, scale, data) = (.zero, 1, nil) }

    /// Fails, as on Apple's systems, if the data is not an image.
    public init?(data: Data, scale: CGFloat = 1) {
        guard let (width, height) = pixelSize(of: Array(data)) else { return nil }
        size = CGSize(width: CGFloat(width) / scale, height: CGFloat(height) / scale)
        self.scale = scale
        self.data = data
    }

    public convenience init?(contentsOfFile path: String) { self.init(contentsOf: URL(fileURLWithPath: path)) }

    public convenience init?(contentsOf url: URL) {
        guard let data = try? Data(contentsOf: url) else { return nil }
        self.init(data: data)
    }

    /// Looks in a playground's Resources.
    public convenience init?(named name: String) {
        guard let folder = ProcessInfo.processInfo.environment["OPLAB_RESOURCES"],
            let path = ["", ".png", ".jpg"].map({ "\(folder)/\(name)\($0)" }).first(
                where: FileManager.default.fileExists)
        else { return nil }
        self.init(contentsOfFile: path)
    }

    public convenience init(imageLiteralResourceName name: String) {
        guard let data = UIImage(named: name)?.data else { fatalError("There is no image \(name) in Resources.") }
        self.init(data: data)!
    }

    public override var description: String { "<UIImage \(Int(size.width)) x \(Int(size.height))>" }

    // Nothing is converted, so each of these gives the bytes that the image was made from.
    public func pngData() -> Data? { data }
    public func jpegData(compressionQuality: CGFloat) -> Data? { data }
    public var tiffRepresentation: Data? { data }
}

public typealias NSImage = UIImage
// swift-format-ignore: NoLeadingUnderscores
public typealias _ImageLiteralType = UIImage

private func pixelSize(of bytes: [UInt8]) -> (width: Int, height: Int)? {
    func number(at offset: Int, length: Int) -> Int {
        bytes.dropFirst(offset).prefix(length).reduce(0) { $0 << 8 | Int($1) }
    }
    guard bytes.count >= 24 else { return nil }
    if bytes.starts(with: [0x89] + "PNG".utf8) { return (number(at: 16, length: 4), number(at: 20, length: 4)) }
    if bytes.starts(with: "GIF8".utf8) {
        return (Int(bytes[7]) << 8 | Int(bytes[6]), Int(bytes[9]) << 8 | Int(bytes[8]))
    }
    guard bytes.starts(with: [0xFF, 0xD8]) else { return nil }
    // A JPEG file is a row of segments, each with a marker and a length. The one that starts the frame has the size.
    var segment = 2
    while segment + 9 <= bytes.count {
        if (0xC0...0xC3).contains(bytes[segment + 1]) {
            return (number(at: segment + 7, length: 2), number(at: segment + 5, length: 2))
        }
        segment += 2 + number(at: segment + 2, length: 2)
    }
    return nil
}
