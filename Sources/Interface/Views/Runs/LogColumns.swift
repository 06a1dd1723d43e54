import Messages

/// What one row of the log says, from left to right.
package struct LogRow {
    package var time: String
    package var thread: String
    package var operation: String
    package var content: Text
    /// Where the row came from, such as a line number.
    package var origin: String
    /// Whether the row is a line that the program printed.
    package var isPrinted: Bool = false

    /// The row of column headings.
    package static var titles: LogRow {
        LogRow(
            time: tr("time"), thread: tr("thread"), operation: tr("operation"), content: Text(tr("notification")),
            origin: tr("line"))
    }
}

/// Lays out one row of the log in columns whose widths suit the window.
struct LogColumns {
    private static let timeWidth = 7
    /// The most columns of content in a row. Longer content is cut short. The trace has all of it.
    private static let widestContent = 4000
    /// The fewest columns that an origin is cut to fit. With less room, it is left out.
    private static let leastRoomForCutOrigin = 5

    private let width: Int
    private let marginBar: Text
    private var indent = 2
    private var threadWidth = 7
    private var longestLabel = 17
    private var operationWidth = 18

    init(_ layout: Layout) {
        width = layout.proseWidth
        marginBar = layout.marginBar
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
    func render(_ row: LogRow, isMarked: Bool = false) -> [Text] {
        let margin = row.isPrinted ? marginBar : ""
        var left = isMarked ? Text(">", .warning).padded(to: indent) : .spaces(indent)
        left += Text(row.time, .faint).padded(to: Self.timeWidth)
        left += Text(row.thread, .faint).padded(to: threadWidth)
        left += Text(shorten(row.operation, to: longestLabel)).padded(to: operationWidth)
        let origin = Text(row.origin, .faint)
        // A printed line may be long, so it wraps early to leave room for its origin.
        let reserved = row.isPrinted ? origin.width + 1 : 0
        var lines = row.content.truncated(to: Self.widestContent)
            .wrapped(to: width - reserved, first: left + margin, rest: .spaces(left.width) + margin)
        let room = width - lines[0].width
        if room > origin.width || room >= Self.leastRoomForCutOrigin {
            lines[0] += origin.truncated(to: room - 1).aligned(right: room)
        }
        return lines
    }
}
