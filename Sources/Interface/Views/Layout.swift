/// What a view needs to know about where its text will go.
package struct Layout: Sendable {
    package var width: Int
    package var height: Int
    /// Draw with ASCII only.
    package var isPlain: Bool
    package var hasColour: Bool

    package init(width: Int = 80, height: Int = 24, isPlain: Bool = false, hasColour: Bool = false) {
        self.width = width
        self.height = height
        self.isPlain = isPlain
        self.hasColour = hasColour
    }

    /// Prose is hard to read in longer lines than this, however wide the window.
    package var proseWidth: Int { min(width - 1, 100) }

    package func symbol(_ drawn: String, or ascii: String) -> String { isPlain ? ascii : drawn }
}
