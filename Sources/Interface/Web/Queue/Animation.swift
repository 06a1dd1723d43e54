import Embedded
import Messages
import Picture
import Platform
import Trace
import Views

private let svgOpening: String = "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"queues oplab\""

/// Whether a file that starts like this is one of oplab's pictures.
package func isAnimation(opening: String) -> Bool { opening.hasPrefix(svgOpening) }

/// A run's picture as one SVG file that plays by itself, with no script.
///
/// Without its animation, as in print or with reduced motion, it shows its last frame: the moment of the finding.
package struct Animation {
    /// The lengths of things, in seconds.
    private enum Duration {
        static let frame = 1.2
        static let flight = 0.5
        static let move = 0.5
        static let lastFrame = 5.0
    }

    /// A longer run keeps so many frames of its beginning, and as many of its end.
    private static let framesAtEachEnd = 60
    private static let captionHeight = 46

    private var frames: [Drawing] = []
    private let height: Int

    /// Makes the frames of a run. Throws only on cancellation.
    package init(_ trace: Trace) throws {
        let stops = trace.events.indices.filter {
            trace.events[$0].kind.name != .statement && trace.events[$0].narration != nil
        }
        let kept = Set(stops.prefix(Self.framesAtEachEnd) + stops.suffix(Self.framesAtEachEnd))
        let follower = QueueFollower(expecting: trace)
        var moments: [(drawing: Drawing, event: Event)] = []
        for (index, event) in trace.events.enumerated() {
            try Cancellation.check()
            follower.apply(event)
            guard kept.contains(index), case let picture = follower.picture, !picture.isEmpty else { continue }
            moments.append((Drawing(picture), event))
        }
        guard !moments.isEmpty else {
            throw Failure(tr("This run has no operation and no queue to draw."), fix: tr("Export it as html instead."))
        }
        // The finding is the last word, and says more than that the run is over.
        if moments.count > 1, moments[moments.count - 2].event.finding != nil { moments.removeLast() }
        let top = moments.map(\.drawing.height).max() ?? 0
        height = top + Self.captionHeight
        let sources = trace.beginning.sources.map(\.lines)
        frames = moments.map { drawing, event in
            var drawing = drawing
            drawing.sprites.append(Self.caption(for: event, in: sources, top: top))
            return drawing
        }
    }

    /// The whole file.
    package var svg: String {
        var keys: [String] = []
        var tracks: [String: [Sprite?]] = [:]
        for (index, frame) in frames.enumerated() {
            for sprite in frame.sprites {
                if tracks[sprite.key] == nil { keys.append(sprite.key) }
                tracks[sprite.key, default: Array(repeating: nil, count: frames.count)][index] = sprite
            }
        }
        let inOrder = keys.compactMap { tracks[$0] }.sorted { layer(of: $0) < layer(of: $1) }
        let parts = inOrder.enumerated().map { element(for: $1, named: "s\($0)") }
        return """
            \(svgOpening) viewBox="0 0 \(Drawing.width) \(height)" width="\(Drawing.width * 2)" height="\(height * 2)" role="img">
            <title>\(html(frames[frames.count - 1].description))</title>
            <style>
            \(Self.styles)
            @media screen and (prefers-reduced-motion: no-preference) {
            g { animation-duration: \(decimal(length, places: 1))s; animation-iteration-count: infinite; }
            \(parts.map(\.rules).joined())}
            </style>
            \(Shape.box(width: Drawing.width, height: height, kind: "paper"))
            \(parts.map(\.markup).joined(separator: "\n"))
            </svg>

            """
    }

    /// The picture's styles with the light colours written out, since programs for slides know no CSS variables.
    private static var styles: String {
        let colours = (Embedded.text(at: "Resources/page/theme.css") ?? "").prefix { $0 != "}" }
        return colours.matches(of: /(--[a-z]+): ([^;]+);/).reduce(Embedded.text(at: "Resources/page/queue.css") ?? "") {
            $0.replacing("var(\($1.1))", with: $1.2)
        }
    }

    /// What has just happened, and the line that made it happen.
    private static func caption(for event: Event, in sources: [[Substring]], top: Int) -> Sprite {
        let room = Drawing.width - 16
        let thread = event.thread.map { "[\(threadName($0))] " } ?? ""
        // The picture has a finding's words already.
        let what = event.finding == nil ? thread + (event.narration?.what ?? "") : ""
        var shapes = Shape.text(what, x: 8, y: 14, within: room, kind: "name")
        if let place = event.place, sources.indices.contains(place.file),
            sources[place.file].indices.contains(place.line - 1)
        {
            shapes += Shape.box(x: 4, y: 21, width: room + 8, height: 20, radius: 3, kind: "lit")
            shapes += Shape.text(
                "\(place.line)│ \(sources[place.file][place.line - 1].trimmed)", x: 8, y: 35, within: room)
        }
        return Sprite(key: "caption", layer: .ground, position: Point(x: 0, y: top), kind: "caption", shapes: shapes)
    }

    private var length: Double { Double(frames.count - 1) * Duration.frame + Duration.lastFrame }

    private func layer(of track: [Sprite?]) -> Int { track.lazy.compactMap { $0?.layer.rawValue }.first ?? 0 }

    /// A time as the selector of a keyframe.
    private func percentage(_ seconds: Double) -> String { decimal(seconds / length * 100, places: 3) + "%" }

    /// When a sprite changes for a frame. The queue acts only once the frame's notification has reached it.
    private func start(ofFrame index: Int, for sprite: Sprite?) -> Double {
        let time = Double(index) * Duration.frame
        guard index > 0, sprite?.layer != .notifications, sprite?.key != "caption" else { return time }
        let isNew = { (sent: Sprite) in !frames[index - 1].sprites.contains { $0.key == sent.key } }
        return frames[index].sprites.contains { $0.origin != nil && isNew($0) } ? time + Duration.flight : time
    }

    /// One sprite through all the frames: a group that moves, and in it each of its looks, shown in its turn.
    private func element(for track: [Sprite?], named name: String) -> (markup: String, rules: String) {
        let present = track.compactMap(\.self)
        var looks: [(kind: String, shapes: String)] = []
        for sprite in present where !looks.contains(where: { $0 == (sprite.kind, sprite.shapes) }) {
            looks.append((sprite.kind, sprite.shapes))
        }
        var rules =
            moves(of: track).map { "#\(name) { animation-name: \(name); }\n@keyframes \(name) { \($0) }\n" } ?? ""
        let groups = looks.enumerated().map { number, look in
            let isShown = track.map { $0.map { ($0.kind, $0.shapes) == look } == true }
            let id = "\(name)-\(number)"
            let changes = isShown.indices.filter { $0 == 0 || isShown[$0] != isShown[$0 - 1] }.map { index in
                "\(percentage(start(ofFrame: index, for: present[0]))) { opacity: \(isShown[index] ? 1 : 0); }"
            }
            rules += "#\(id) { animation-name: \(id); animation-timing-function: step-end; }\n"
            rules += "@keyframes \(id) { \(changes.joined(separator: " ")) }\n"
            return
                "<g id=\"\(id)\"\(attribute("class", look.kind)) opacity=\"\(isShown.last == true ? 1 : 0)\">\(look.shapes)</g>"
        }
        let rest = present[present.count - 1].position
        return ("<g id=\"\(name)\" transform=\"translate(\(rest.text))\">\(groups.joined())</g>", rules)
    }

    /// The keyframes of a sprite's movements, or nil if it never moves.
    private func moves(of track: [Sprite?]) -> String? {
        func keyframe(_ seconds: Double, _ point: Point) -> String {
            "\(percentage(seconds)) { transform: translate(\(point.x)px, \(point.y)px); }"
        }
        var keyframes: [String] = []
        var last: Point?
        for (index, sprite) in track.enumerated() {
            guard let sprite else { continue }
            defer { last = sprite.position }
            guard let from = last ?? sprite.origin, from != sprite.position else { continue }
            let start = start(ofFrame: index, for: sprite)
            if keyframes.isEmpty { keyframes.append(keyframe(0, from)) }
            keyframes += [keyframe(start, from), keyframe(start + Duration.move, sprite.position)]
        }
        guard let last, !keyframes.isEmpty else { return nil }
        return (keyframes + [keyframe(length, last)]).joined(separator: " ")
    }
}
