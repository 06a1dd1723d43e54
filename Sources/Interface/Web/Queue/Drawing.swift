import SafeMarkup
import Views

/// A place in a drawing, in the units of its `viewBox`.
struct Point: Equatable {
    var x: Int
    var y: Int

    func moved(right: Int = 0, down: Int = 0) -> Point { Point(x: x + right, y: y + down) }

    /// The point as path data has it.
    var text: String { "\(x) \(y)" }
}

/// One thing in a drawing, which keeps its key from one frame to the next and so can be seen to move.
struct Sprite: Equatable {
    /// What is drawn over what, from the back to the front.
    enum Layer: Int { case ground, lines, tokens, notifications }

    let key: String
    let layer: Layer
    var position: Point = Point(x: 0, y: 0)
    /// Where the sprite flies in from when it first appears.
    var origin: Point?
    /// Its classes in queue.css.
    var kind: String = ""
    /// Further attributes for a page, each with a space in front.
    var attributes: String = ""
    /// Its shapes, around its own top left corner.
    var shapes: String

    /// The sprite for a page. Resources/page/queue.js reads the `data-` attributes.
    var markup: String {
        let origin = origin.map { " data-origin=\"\($0.text)\"" } ?? ""
        return
            "<g\(attribute("class", kind)) data-sprite=\"\(key)\" data-layer=\"\(layer.rawValue)\" data-at=\"\(position.text)\""
            + "\(origin) transform=\"translate(\(position.text))\"\(attributes)>\(shapes)</g>"
    }
}

/// One frame of the picture of the queues.
struct Drawing: Equatable {
    static let width: Int = 500

    /// The sprites, from the back to the front.
    var sprites: [Sprite] = []
    var height: Int = 0
    /// The frame in sentences.
    var description: String = ""

    /// The whole frame, as an element for a page.
    var markup: String { markup(changedFrom: Drawing()) }

    /// An element with only the sprites that differ from an earlier frame's, which names those that have gone.
    func markup(changedFrom earlier: Drawing) -> String {
        let before = Dictionary(earlier.sprites.map { ($0.key, $0) }) { first, _ in first }
        let gone = Set(before.keys).subtracting(sprites.map(\.key)).sorted().joined(separator: " ")
        let changed = sprites.filter { before[$0.key] != $0 }.map(\.markup).joined()
        return "<svg class=\"queues\" viewBox=\"0 0 \(Self.width) \(height)\" role=\"img\""
            + "\(attribute("aria-label", description))\(attribute("data-gone", gone))>\(changed)</svg>"
    }
}

/// The SVG elements that sprites are made of.
enum Shape {
    /// How wide a column of text is, in tenths of a unit. queue.css sets a fixed-width font of this size.
    private static let columnTenths = 73

    /// How many columns of text fit in a width.
    static func columns(in width: Int) -> Int { width * 10 / columnTenths }

    static func width(of text: String) -> Int { text.displayWidth * columnTenths / 10 }

    static func box(x: Int = 0, y: Int = 0, width: Int, height: Int, radius: Int = 6, kind: String = "") -> String {
        "<rect\(attribute("class", kind)) x=\"\(x)\" y=\"\(y)\" width=\"\(width)\" height=\"\(height)\" rx=\"\(radius)\"></rect>"
    }

    /// Text whose baseline begins at a point, cut to a width.
    static func text(_ text: String, x: Int, y: Int, within width: Int = Drawing.width, kind: String = "") -> String {
        let fitted = Text(text).truncated(to: columns(in: width)).string
        return "<text\(attribute("class", kind)) x=\"\(x)\" y=\"\(y)\">\(escaped(fitted))</text>"
    }

    static func line(_ data: String, kind: String) -> String { "<path class=\"\(kind)\" d=\"\(data)\"></path>" }

    /// An arrowhead whose tip is at a point. With no turn it points to the right.
    static func arrowhead(at tip: Point, degrees: Int = 0) -> String {
        "<path class=\"head\" d=\"M0 0l-9 -5v10z\" transform=\"translate(\(tip.text)) rotate(\(degrees))\"></path>"
    }
}
