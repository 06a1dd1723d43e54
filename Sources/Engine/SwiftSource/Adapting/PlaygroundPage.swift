extension Adapter {
    /// What every module of a playground declares. Its own `Bundle.main` comes before Foundation's, and has the resources.
    static let playgroundPrelude: [String] = [
        """
        @_silgen_name("oplab_show") \
        nonisolated func __oplabShow<Value>(_: (item: Swift.Int, file: Swift.Int, line: Swift.Int), _: Value)
        """,
        """
        extension Foundation.Bundle { nonisolated static var main: Foundation.Bundle { \
        Foundation.Bundle(path: ProcessInfo.processInfo.environment["OPLAB_RESOURCES"] ?? "/")! } }
        """,
    ]

    /// Has each top-level expression report its value, as it does in Xcode's sidebar.
    func showValues(in page: Draft) {
        for range in page.outline.topLevelCode.expressions {
            page.insert(
                "__oplabShow((0, \(page.index), \(page.outline.lines.line(at: range.lowerBound))), ",
                at: range.lowerBound)
            page.insert(")", at: range.upperBound)
        }
    }
}
