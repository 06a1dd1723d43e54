/// What a view needs to know about where its text will go.
package struct Layout: Sendable {
    /// The most columns for prose, which is hard to read in longer lines however wide the window.
    private static let widestProse = 100

    /// The layout for a browser, which wraps lines and draws rules itself.
    package static let flowing: Layout = Layout(width: 1 << 24, height: 1 << 24, hasColour: true)

    package var width: Int
    package var height: Int
    /// Whether to draw with ASCII only.
    package var isPlain: Bool
    package var hasColour: Bool

    package init(width: Int = 80, height: Int = 24, isPlain: Bool = false, hasColour: Bool = false) {
        self.width = width
        self.height = height
        self.isPlain = isPlain
        self.hasColour = hasColour
    }

    /// The columns that a line may fill. The last is left free, since some terminals wrap on reaching it.
    package var lineWidth: Int { width - 1 }

    /// The columns that running text may fill.
    package var proseWidth: Int { isFlowing ? lineWidth : min(lineWidth, Self.widestProse) }

    private var isFlowing: Bool { width == Self.flowing.width }

    /// A drawing character, or its stand-in when only ASCII may be used.
    package func symbol(_ drawn: String, or ascii: String) -> String { isPlain ? ascii : drawn }

    /// A horizontal line of so many columns.
    func rule(_ columns: Int) -> String {
        isFlowing ? "" : String(repeating: symbol("─", or: "-"), count: max(columns, 0))
    }

    /// The vertical line, and the space after it, that stands in front of a quote, code or printed text.
    var marginBar: Text { Text(symbol("│ ", or: "| "), .faint) }
}
