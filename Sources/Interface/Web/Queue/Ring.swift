import Glibc
import Picture
import Views

/// A ring of waits: its members on an oval, with an arrow from each to the next.
struct Ring {
    static let height: Int = 136

    private static let centre = Point(x: Drawing.width / 2, y: height / 2)
    private static let radius = (x: 165.0, y: 50.0)
    private static let memberWidth = 146

    private let names: [String]

    init(_ names: [String]) { self.names = names }

    var shapes: String {
        let (left, right) = (point(at: .pi).text, point(at: 0).text)
        let arc = "A\(Int(Self.radius.x)) \(Int(Self.radius.y)) 0 0 1 "
        let step = 2 * Double.pi / Double(names.count)
        let parts = names.enumerated().map { index, name in
            let angle = .pi + step * Double(index)
            return arrowhead(at: angle + step / 2) + member(name, at: point(at: angle))
        }
        return Shape.line("M\(left)\(arc)\(right)\(arc)\(left)", kind: "link") + parts.joined()
            + Shape.text(QueuePicture.ringTitle, x: Self.centre.x, y: Self.centre.y + 4, kind: "faint centred")
    }

    private func point(at angle: Double) -> Point {
        Self.centre.moved(right: Int(Self.radius.x * cos(angle)), down: Int(Self.radius.y * sin(angle)))
    }

    private func arrowhead(at angle: Double) -> String {
        let direction = atan2(Self.radius.y * cos(angle), -Self.radius.x * sin(angle))
        return Shape.arrowhead(at: point(at: angle), degrees: Int(direction * 180 / .pi))
    }

    private func member(_ name: String, at point: Point) -> String {
        let text = shorten(name, to: Shape.columns(in: Self.memberWidth - 8))
        let width = Shape.width(of: text) + 12
        return Shape.box(x: point.x - width / 2, y: point.y - 11, width: width, height: 22)
            + Shape.text(text, x: point.x, y: point.y + 4, kind: "centred")
    }
}
