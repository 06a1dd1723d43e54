/// Lays out one row of the log in columns whose widths suit the window.
struct LogColumns {
    /// What a row says, from left to right.
    struct Row {
        var time: String
        var thread: String
        var operation: String
        /// Stands in front of each line of `content`. Only a printed line has one.
        var margin: Text = ""
        var content: Text
        /// Where it came from, such as a line number.
        var origin: String
        var isMarked: Bool = false
    }

    private static let timeWidth = 7
    /// Longer content is cut short. The trace has all of it.
    private static let widestContent = 4000
    /// An origin is cut to fit only where at least this many columns are left for it.
    private static let leastRoomForCutOrigin = 5

    private let width: Int
    private var indent = 2
    private var threadWidth = 7
    private var longestLabel = 17
    private var operationWidth = 18

    init(_ layout: Layout) {
        width = layout.proseWidth
        let isNarrow = width < 70
        let isWide = width > 90
        if isNarrow {
            indent = 1
            threadWidth = 5
            longestLabel = 10
            operationWidth = 11
        } else if isWide {
            longestLabel = 26
            operationWidth = 28
        }
    }

    /// The row's lines: its content wraps, and its origin goes at the right end of the first if there is room.
    func render(_ row: Row) -> [Text] {
        var left = row.isMarked ? Text(">", .warning).padded(to: indent) : .spaces(indent)
        left += Text(row.time, .faint).padded(to: Self.timeWidth)
        left += Text(row.thread, .faint).padded(to: threadWidth)
        left += Text(shorten(row.operation, to: longestLabel)).padded(to: operationWidth)
        let origin = Text(row.origin, .faint)
        // A printed line may be long, so it wraps early to leave room for its origin.
        let reserved = row.margin == "" ? 0 : origin.width + 1
        var lines = row.content.truncated(to: Self.widestContent)
            .wrapped(to: width - reserved, first: left + row.margin, rest: .spaces(left.width) + row.margin)
        let room = width - lines[0].width
        if room > origin.width || room >= Self.leastRoomForCutOrigin {
            lines[0] += origin.truncated(to: room - 1).aligned(right: room)
        }
        return lines
    }
}
